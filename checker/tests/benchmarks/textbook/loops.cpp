// The work of programs.cu as plain serial loops.
#include <utility>

#include "problem.hpp"

namespace {

[[gnu::noinline]] void add(const float* a, const float* b, float* out, int count) {
  for (int index = 0; index < count; ++index) out[index] = a[index] + b[index];
}

void run_add(const Problem& problem) {
  const int count = problem.side;
  float* a = new_input<float>(count, 7);
  float* b = new_input<float>(count, 5);
  auto* out = static_cast<float*>(std::malloc(count * sizeof(float)));
  for (int repeat = 0; repeat < problem.repeats; ++repeat) add(a, b, out, count);
  print_checksum(out, count);
  for (float* buffer : {a, b, out}) std::free(buffer);
}

void run_product(int side) {
  float* a = new_input<float>(side * side, 7);
  float* b = new_input<float>(side * side, 5);
  auto* out = static_cast<float*>(std::calloc(static_cast<std::size_t>(side) * side, sizeof(float)));
  for (int i = 0; i < side; ++i) {
    for (int k = 0; k < side; ++k) {
      for (int j = 0; j < side; ++j) out[i * side + j] += a[i * side + k] * b[k * side + j];
    }
  }
  print_checksum(out, side * side);
  for (float* buffer : {a, b, out}) std::free(buffer);
}

void run_sum(int count) {
  int* values = new_input<int>(count, 7);
  long sum = 0;
  for (int index = 0; index < count; ++index) sum += values[index];
  std::printf("%ld\n", sum);
  std::free(values);
}

void run_histogram(int count) {
  int* samples = new_samples(count);
  int bins[bin_count] = {};
  for (int index = 0; index < count; ++index) ++bins[samples[index]];
  print_checksum(bins, bin_count);
  std::free(samples);
}

void run_stencil(const Problem& problem) {
  const int side = problem.side;
  float* in = new_input<float>(side * side, 7);
  float* out = new_input<float>(side * side, 7);
  for (int step = 0; step < problem.repeats; ++step, std::swap(in, out)) {
    for (int y = 1; y < side - 1; ++y) {
      for (int at = y * side + 1; at < (y + 1) * side - 1; ++at)
        out[at] = 0.2F * (in[at] + in[at - 1] + in[at + 1] + in[at - side] + in[at + side]);
    }
  }
  print_checksum(in, side * side);
  for (float* buffer : {in, out}) std::free(buffer);
}

}  // namespace

int main(int, char** argv) {
  const Problem problem(argv);
  if (problem.is("add")) run_add(problem);
  if (problem.is("naive") || problem.is("tiled")) run_product(problem.side);
  if (problem.is("sum")) run_sum(problem.side);
  if (problem.is("histogram")) run_histogram(problem.side);
  if (problem.is("stencil")) run_stencil(problem);
}
