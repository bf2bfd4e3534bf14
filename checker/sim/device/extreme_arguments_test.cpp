// Calls and modules that no ordinary program makes, each of which once was undefined or ran without end.
#include <doctest/doctest.h>

#include "sim/device/test_card.hpp"

using namespace memlings;

TEST_CASE("a number that its enum cannot hold is refused as any unknown one is") {
  constexpr int unknown = 1 << 22;
  TestCard cuda;
  const std::uint64_t memory = cuda.make("cudaMallocManaged", 8, cudaMemAttachGlobal);
  std::uint64_t value = 0;
  CHECK(cuda("cudaMemcpy", &value, memory, 8, unknown) == cudaErrorInvalidMemcpyDirection);
  CHECK(cuda("cudaDeviceSetLimit", unknown, 0) == cudaErrorInvalidValue);
  CHECK(cuda("cudaDeviceGetAttribute", &value, -unknown, 0) == cudaErrorInvalidValue);
  CHECK(cuda("cudaMemAdvise", memory, 8, unknown) == cudaErrorInvalidValue);

  cudaMemcpy3DParms box{};
  std::memcpy(&box.kind, &unknown, sizeof unknown);
  CHECK(cuda("cudaMemcpy3D", &box) == cudaErrorInvalidMemcpyDirection);
}

TEST_CASE("a box whose cost overflows is over the budget") {
  TestCard cuda;
  // All slices lie at one place, and their number plus a 24th of it is 2 to the 64th and a little.
  const cudaPitchedPtr volume{reinterpret_cast<void*>(cuda.make("cudaMalloc", 8)), 0, 1, 1};
  const cudaExtent extent{1, 1, (~std::uint64_t{0} / 25 + 1) * 24};
  CHECK_THROWS_WITH(cuda("cudaMemset3D", &volume, 0, &extent), doctest::Contains("work budget"));
}

TEST_CASE("a variable beyond the simulator's memory is refused before it is cleared") {
  for (const std::string attribute : {"", ".attribute(.managed)"}) {
    TestCard cuda;
    CHECK_THROWS_WITH(cuda.context.modules.load(1, ".version 8.0 .global " + attribute + " .b8 huge[100000000000];"),
                      "the program uses more than the 64 MiB of CUDA memory that are simulated");
  }
}

TEST_CASE("a managed variable starts as zeros, and a reset that clears it counts as work") {
  TestCard cuda;
  cuda.context.modules.load(1, ".version 8.0 .global .attribute(.managed) .b8 table[2400001] = {7};");
  const Allocation& table = *cuda.context.modules.variable(1, "table");
  CHECK(std::count(table.data, table.data + table.size, std::byte{0}) == 2'400'000);
  table.data[1] = std::byte{1};
  cuda("cudaDeviceReset");
  CHECK(table.data[1] == std::byte{0});
  CHECK(cuda.context.work_done > table.size / work_cost::bytes_per_unit);
}
