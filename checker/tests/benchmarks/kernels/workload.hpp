// What the three versions of the benchmark share: the inputs, and the checksum that shows that they did the same work.
#pragma once
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <initializer_list>

constexpr int tile = 16;

/// From the arguments `saxpy ELEMENTS`, `matmul SIDE` or `transpose SIDE`.
struct Workload {
  explicit Workload(char** argv)
      : name(argv[1]), side(std::atoi(argv[2])), count(is("saxpy") ? side : side * side), bytes(count * sizeof(float)) {
    for (float** buffer : {&a, &b, &out}) *buffer = static_cast<float*>(std::malloc(bytes));
    for (int index = 0; index < count; ++index) {
      a[index] = static_cast<float>(index % 7);
      b[index] = static_cast<float>(index % 5);
    }
  }

  bool is(const char* other) const { return std::strcmp(name, other) == 0; }

  void print_checksum() const {
    double sum = 0;
    for (int index = 0; index < count; index += 101) sum += out[index] * static_cast<float>(index % 3);
    std::printf("%.0f\n", sum);
  }

  const char* name;
  int side;
  int count;
  std::size_t bytes;
  float* a;
  float* b;
  float* out;
};
