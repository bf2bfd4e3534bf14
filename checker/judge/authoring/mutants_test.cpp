#include "judge/authoring/mutants.hpp"

#include <doctest/doctest.h>

#include <algorithm>

#include "support/text.hpp"

using namespace memlings;

namespace {

constexpr char solution[] = R"(#define CHECK(call) \
  do { stop_if(call); } while (false)
__global__ void scale(float* values, int width, int height) {
  const int x = threadIdx.x, y = blockIdx.x;
  if (x >= width || y >= height) return;  // not(a, call);
  values[y * width + x] *= 2;
}
void run(float* host, int width, int height) {
  float* values = nullptr;
  CHECK(cudaMalloc(&values, width * height * sizeof(float)));
  scale<<<height, min(width, 1024)>>>(values, width, height);
  CHECK(cudaDeviceSynchronize());
  CHECK(cudaDeviceSynchronize());
})";

/// The changed line of the mutant with this change.
std::string line_after(const std::string& change) {
  const std::vector<Mutant> mutants = mutants_of(solution);
  const auto mutant = std::find_if(mutants.begin(), mutants.end(), [&](auto& it) { return it.change == change; });
  if (mutant == mutants.end()) return "no such mutant";
  return std::string(trimmed(lines_of(mutant->text).at(static_cast<std::size_t>(mutant->line) - 1)));
}

}  // namespace

TEST_CASE("each kind of change is made at its line") {
  CHECK(line_after("drop `CHECK(cudaDeviceSynchronize())`") == ";");
  CHECK(line_after("drop `CHECK(cudaDeviceSynchronize())` (2)") == ";");
  CHECK(line_after("drop the guard `y >= height`").starts_with("if (x >= width || false) return;"));
  CHECK(line_after("put 4096 for `width * height * sizeof(float)` in `cudaMalloc`") ==
        "CHECK(cudaMalloc(&values, 4096));");
  CHECK(line_after("swap `width` and `height` in `scale`").ends_with("(values, height, width);"));
  CHECK(
      line_after("swap `height` and `min(width, 1024)` in `scale`").starts_with("scale<<<min(width, 1024), height>>>"));
  CHECK(line_after("keep only `width` of `min(width, 1024)`").starts_with("scale<<<height, (width)>>>"));
  CHECK(line_after("launch `scale` with one thread").starts_with("scale<<<1, 1>>>"));
  CHECK(contains(line_after("let one thread of `scale` do everything"), "!= 0) return; for ("));
}

TEST_CASE("comments and macros are left alone, and a broken file gives no trouble") {
  for (const Mutant& mutant : mutants_of(solution)) {
    CHECK_FALSE(contains(mutant.change, "call"));
    CHECK(mutant.text != solution);
  }
  const std::string whole = solution;
  for (std::size_t size = 0; size < whole.size(); ++size) CHECK_NOTHROW(mutants_of(whole.substr(0, size)));
}
