#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "sim/ptx/testing/fake_card.hpp"
#include "sim/ptx/testing/shapes.hpp"
#include "support/files.hpp"

namespace memlings::ptx {
namespace {

/// Runs the enclosing test case once for each build of testing/kernels.cu.
std::string kernels() {
  std::string file;
  SUBCASE("optimised") {
    file = "kernels.ptx";
  }
  SUBCASE("with -G") {
    file = "kernels_debug.ptx";
  }
  return read_file(PTX_DIR "/" + file);
}

std::uint64_t zeros(FakeCard& card, std::size_t count) {
  return card.upload(std::vector<int>(count));
}

TEST_CASE("saxpy reaches every element once, in blocks that end in a partial warp") {
  FakeCard card(kernels());
  std::vector<float> x(1000);
  std::iota(x.begin(), x.end(), 0.0F);
  const auto y = card.upload(std::vector<float>(1001, 1));
  const Outcome outcome = card.run("saxpy", {9}, {123}, y, card.upload(x), 2.0F, 1000);
  CHECK(outcome.ending == Ending::finished);
  CHECK(outcome.work.finished_blocks == 9);
  CHECK(card.most_resident_blocks == 1);
  for (float& value : x) value = 2 * value + 1;
  x.push_back(1);
  CHECK(card.download<float>(y, 1001) == x);
}

TEST_CASE("a tiled matrix product is right, and its kernel and tiles have the user's names") {
  FakeCard card(kernels());
  constexpr int size = 32;
  std::vector<float> a(size * size), expected(size * size);
  for (int i = 0; i < size * size; ++i) a[i] = static_cast<float>(i % 7);
  for (int i = 0; i < size * size * size; ++i)
    expected[i / size] += a[i / size / size * size + i % size] * a[i % size * size + i / size % size];
  const auto c = card.allocate(4 * size * size);
  card.run("multiply_tiled<16>", {2, 2}, {16, 16}, c, card.upload(a), card.upload(a), size);
  CHECK(card.download<float>(c, size * size) == expected);
  CHECK(card.uses.empty());
  CHECK(card.barriers.size() == 16);
  const Kernel& kernel = card.kernel("multiply_tiled<16>");
  CHECK(kernel.static_shared_bytes == 2048);
  CHECK(kernel.shared.at(1).name == "b_tile");
}

TEST_CASE("warp-synchronous sums are what their readers expect") {
  FakeCard card(kernels());
  const auto total = zeros(card, 1);
  card.dynamic_shared_bytes = 64 * 4;
  card.run("sum_in_lock_step", {1}, {64}, total);
  CHECK(card.download<int>(total, 1).front() == 63 * 64 / 2);
  card.run("sum_by_shuffles", {1}, {50}, total);
  CHECK(card.download<int>(total, 1).front() == 63 * 64 / 2 + 49 * 50 / 2);
}

TEST_CASE("lanes of one warp take turns at a spin lock, and need no second block") {
  FakeCard card(kernels());
  const auto count = zeros(card, 1);
  CHECK(card.run("count_under_lock", {3}, {70}, zeros(card, 1), count).ending == Ending::finished);
  CHECK(card.download<int>(count, 1).front() == 210);
  CHECK(card.fences == 210);
  CHECK(card.most_resident_blocks == 1);
}

TEST_CASE("blocks that wait for each other become resident together") {
  FakeCard card(kernels());
  const auto seen = zeros(card, 40);
  CHECK(card.run("wait_for_all_blocks", {40}, {64}, zeros(card, 1), seen).work.instructions < 100'000);
  CHECK(card.download<int>(seen, 40) == std::vector<int>(40, 40));
}

TEST_CASE("a wait for the clock ends") {
  FakeCard card(kernels());
  const auto waited = card.allocate(8);
  card.run("wait_for_clock", {1}, {1}, waited);
  CHECK(card.download<long long>(waited, 1).front() / 1000 == 100);
}

TEST_CASE("lanes reconverge after loops and recursion of different lengths") {
  FakeCard card(kernels());
  const auto out = card.allocate(128);
  card.run("collatz", {1}, {32}, out);
  CHECK(card.download<int>(out, 32).at(26) == 111);
  card.run("recurse", {1}, {32}, out);
  CHECK(card.download<int>(out, 12) == std::vector{0, 1, 1, 2, 3, 5, 8, 13, 21, 34, 55, 0});
  REQUIRE(card.accesses.size() == 2);
  for (const Access& store : card.accesses) CHECK(store.lanes.mask == all_lanes);
}

TEST_CASE("virtual functions run on objects from the device heap") {
  FakeCard card(kernels());
  const auto areas = card.allocate(20);
  CHECK(card.run("call_virtually", {1}, {5}, areas).ending == Ending::finished);
  CHECK(card.download<int>(areas, 5) == std::vector{0, -1, 4, -3, 16});
  CHECK(card.released.size() == 5);
  CHECK(card.kernel("call_virtually").uses_heap);
  CHECK_FALSE(card.kernel("saxpy").uses_heap);
}

TEST_CASE("structs travel by value, and their unwritten padding is no mistake") {
  FakeCard card(kernels());
  const auto in = card.allocate(3 * sizeof(Padded)), out = card.allocate(3 * sizeof(Padded));
  card.run("fill_padded", {1}, {3}, in);
  CHECK(card.run("pass_structs", {1}, {3}, out, in, Table{{1, 20, 300, 4000, 50000}}).ending == Ending::finished);
  const Padded last = card.download<Padded>(out, 3).back();
  CHECK(last.tag == 3);
  CHECK(last.value == 4300.5);
  CHECK(card.uses.empty());
  CHECK(card.local_faults.empty());
}

TEST_CASE("printf and assert print what the card prints") {
  FakeCard card(kernels());
  card.run("print_things", {1}, {2}, card.upload(std::vector{'h', 'i', '\0'}));
  CHECK(card.output == "hi zero| 0.00 a -1099511627776 ff 100%\nhi one | 1.50 b -1099511627776 ff 0%\n");
  card.output.clear();
  CHECK(card.run("insist", {1}, {8}, 5).ending == Ending::assertion);
  CHECK(card.output.ends_with(
      ": void insist(int): block: [0,0,0], thread: [5,0,0] Assertion `threadIdx.x != wanted` failed.\n"));
  CHECK(card.uses.empty());
}

TEST_CASE("events carry the user's line, even from inside a library function") {
  FakeCard card(kernels());
  const auto lines = zeros(card, 2), counts = card.allocate(128);
  card.run("add_to_unwritten", {1}, {32}, counts, lines);
  const int line = card.download<int>(lines, 1).front();
  REQUIRE(card.uses.size() == 1);
  CHECK(card.line(card.uses.front().use.place) == line);
  CHECK(card.uses.front().origin.address == counts);
  CHECK(card.line(card.accesses.back().lanes.place) == line + 1);
}

TEST_CASE("a local array has bounds and remembers what was written") {
  FakeCard card(kernels());
  const auto out = card.allocate(4);
  card.run("index_local_array", {1}, {1}, out, 8, 7);
  CHECK(card.download<int>(out, 1).front() == 50);
  CHECK(card.uses.empty());
  card.run("index_local_array", {1}, {1}, out, 7, 7);
  REQUIRE(card.uses.size() == 1);
  CHECK(card.uses.front().origin.space == Space::local);
  CHECK(card.local_faults.empty());
  card.run("index_local_array", {1}, {1}, out, 8, 100);
  CHECK(card.local_faults.size() == 1);
  CHECK(card.uses.size() == 1);
}

TEST_CASE("the maths library is as accurate as documented") {
  FakeCard card(kernels());
  const double x = 1.7;
  const float y = 1.7F;
  const auto out = card.allocate(16 * 8);
  CHECK(card.run("evaluate_maths", {1}, {1}, out, x).unsupported == "");
  const std::vector<double> expected{sin(x),        cos(x * 1e12), exp(x),       log(x),         pow(x, 2.5), atan(x),
                                     cbrt(x),       erf(x),        sinf(y),      cosf(y * 1e9F), expf(y),     logf(y),
                                     powf(y, 2.5F), tanhf(y),      1 / sqrtf(y), fmodf(100, y)};
  const std::vector<double> results = card.download<double>(out, 16);
  for (int i = 0; i < 16; ++i) CHECK(std::fabs(results[i] / expected[i] - 1) < (i < 8 ? 1e-15 : 5e-7));
  CHECK(card.uses.empty());
}

TEST_CASE("halves convert, multiply, compare and divide") {
  FakeCard card(kernels());
  const auto out = card.allocate(16);
  CHECK(card.run("compute_with_halves", {1}, {1}, out, 1.5F).unsupported == "");
  CHECK(card.download<float>(out, 4) == std::vector{3.25F, -2.75F, 1.0F, 0.375F});
}

}  // namespace
}  // namespace memlings::ptx
