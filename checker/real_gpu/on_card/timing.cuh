// How an experiment times its work and prints a point.
#pragma once
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <vector>

#include "check.cuh"

constexpr size_t kib = size_t{1} << 10, mib = size_t{1} << 20;
constexpr int timed_runs = 21;
constexpr int block_size = 256;

/// Seconds: the median, and the quartiles around it.
struct Times {
  double median, short_quartile, long_quartile;
};

/// Times `work` until the card is idle, after one run that warms up. `prepare` comes before each run and is not timed.
template <typename Prepare, typename Work>
Times time_of(Prepare prepare, Work work) {
  std::vector<double> seconds;
  for (int run = 0; run <= timed_runs; ++run) {
    prepare();
    CUDA_CHECK(cudaDeviceSynchronize());
    const auto start = std::chrono::steady_clock::now();
    work();
    CUDA_CHECK(cudaDeviceSynchronize());
    if (run > 0) seconds.push_back(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    CUDA_CHECK(cudaGetLastError());
  }
  std::sort(seconds.begin(), seconds.end());
  return {seconds[timed_runs / 2], seconds[timed_runs / 4], seconds[timed_runs - 1 - timed_runs / 4]};
}

template <typename Work>
Times time_of(Work work) {
  return time_of([] {}, work);
}

/// For work that is over sooner than a wait for it: the time of one in a batch of `count`.
template <typename Work>
Times time_of_each(int count, Work work) {
  const Times all = time_of([&] {
    for (int i = 0; i < count; ++i) work();
  });
  return {all.median / count, all.short_quartile / count, all.long_quartile / count};
}

/// Where a result belongs. `x` is 0 in an experiment that varies nothing but the series.
struct Point {
  const char* experiment;
  const char* series;
  size_t x = 0;
};

inline void print_point(Point point, double median, double low, double high, const char* unit) {
  std::printf("%s\t%s\t%zu\t%.5g\t%.5g\t%.5g\t%s\n", point.experiment, point.series, point.x, median, low, high, unit);
}

inline void print_speed(Point point, size_t bytes, Times times) {
  const double gigabytes = bytes / 1e9;
  print_point(point, gigabytes / times.median, gigabytes / times.long_quartile, gigabytes / times.short_quartile,
              "GB/s");
}

inline void print_time(Point point, Times times) {
  print_point(point, times.median * 1e6, times.short_quartile * 1e6, times.long_quartile * 1e6, "µs");
}

inline unsigned blocks_for(size_t threads) {
  return static_cast<unsigned>((threads + block_size - 1) / block_size);
}

__device__ inline size_t thread_index() {
  return size_t{blockIdx.x} * blockDim.x + threadIdx.x;
}
