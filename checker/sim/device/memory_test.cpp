#include <doctest/doctest.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

#include "sim/device/test_card.hpp"

using namespace memlings;

namespace {

std::uint64_t resident_bytes(const Allocation& allocation) {
  const auto page_bytes = static_cast<std::uint64_t>(::getpagesize());
  std::vector<unsigned char> pages(allocation.size / page_bytes);
  REQUIRE(::mincore(allocation.data, allocation.size, pages.data()) == 0);
  return page_bytes * std::ranges::count_if(pages, [](unsigned char page) { return (page & 1U) != 0; });
}

}  // namespace

TEST_CASE("allocations that are touched here and there cost little of the machine's memory") {
  constexpr std::uint64_t size = 8 << 20;
  TestCard cuda;
  std::uint64_t resident = 0;
  for (int count = 0; count < 32; ++count) {
    const std::uint64_t address = cuda.make("cudaMalloc", size);
    for (std::uint64_t offset = 0; offset < size; offset += 2 << 20) cuda("cudaMemset", address + offset, 1, 4);
    REQUIRE(cuda("cudaDeviceSynchronize") == cudaSuccess);
    resident += resident_bytes(*cuda.context.memory.locate(address).allocation);
  }
  CHECK(resident > 0);
  CHECK(resident <= 32 << 20);
}
