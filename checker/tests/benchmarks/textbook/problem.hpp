// What a textbook program and its plain loops share: the inputs, and a checksum of every result.
#pragma once
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <initializer_list>

constexpr int bin_count = 256;

/// From the arguments `NAME SIZE REPEATS`. The size is a side for a matrix or a grid, and else a number of elements.
struct Problem {
  explicit Problem(char** argv) : name(argv[1]), side(std::atoi(argv[2])), repeats(std::atoi(argv[3])) {}

  bool is(const char* other) const { return std::strcmp(name, other) == 0; }

  const char* name;
  int side;
  int repeats;
};

/// Small whole numbers, so that sums of floats are exact in any order.
template <class Value>
Value* new_input(int count, int period) {
  auto* values = static_cast<Value*>(std::malloc(count * sizeof(Value)));
  for (int index = 0; index < count; ++index) values[index] = static_cast<Value>(index % period);
  return values;
}

inline int* new_samples(int count) {
  auto* samples = static_cast<int*>(std::malloc(count * sizeof(int)));
  unsigned state = 1;
  for (int index = 0; index < count; ++index) {
    state = state * 1664525U + 1013904223U;
    samples[index] = static_cast<int>(state >> 24);
  }
  return samples;
}

template <class Value>
void print_checksum(const Value* values, int count) {
  double sum = 0;
  for (int index = 0; index < count; ++index) sum += static_cast<double>(values[index]) * (index & 3);
  std::printf("%.6g\n", sum);
}
