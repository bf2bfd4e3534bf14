// Experiments on getting memory and moving data between host and card.
#pragma once
#include <cstring>

#include "prefetch.cuh"
#include "timing.cuh"

constexpr size_t buffer_bytes = 64 * mib;

/// `buffer_bytes` of each kind. They last as long as the program.
struct Buffers {
  Buffers() {
    CUDA_CHECK(cudaMallocHost(&pinned, buffer_bytes));
    CUDA_CHECK(cudaHostAlloc(&combined, buffer_bytes, cudaHostAllocWriteCombined));
    CUDA_CHECK(cudaHostAlloc(&mapped, buffer_bytes, cudaHostAllocMapped));
    for (float* host : {pageable.data(), pinned, combined, mapped}) std::memset(host, 0, buffer_bytes);
    for (float** buffer : {&device, &second}) {
      CUDA_CHECK(cudaMalloc(buffer, buffer_bytes));
      CUDA_CHECK(cudaMemset(*buffer, 0, buffer_bytes));
    }
  }

  std::vector<float> pageable = std::vector<float>(buffer_bytes / sizeof(float));
  float *pinned, *combined, *mapped, *device, *second;
};

__global__ void nothing() {}

__global__ void copy_floats(float* out, const float* in, size_t count, size_t stride) {
  if (thread_index() < count) out[thread_index()] = in[thread_index() * stride];
}

inline void copy_by_kernel(float* out, const float* in, size_t bytes, size_t stride = 1) {
  const size_t count = bytes / sizeof(float) / stride;
  copy_floats<<<blocks_for(count), block_size>>>(out, in, count, stride);
}

inline void copy(void* to, const void* from, size_t bytes) {
  CUDA_CHECK(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
}

inline void transfers(Buffers& b) {
  for (size_t bytes = 4 * kib; bytes <= buffer_bytes; bytes *= 4) {
    const auto both_ways = [&](const char* series, float* host, auto move) {
      print_speed({"upload", series, bytes}, bytes, time_of([&] { move(b.device, host, bytes); }));
      print_speed({"download", series, bytes}, bytes, time_of([&] { move(host, b.device, bytes); }));
    };
    both_ways("pageable", b.pageable.data(), copy);
    both_ways("pinned", b.pinned, copy);
    both_ways("write-combined", b.combined, copy);
    both_ways("mapped", b.mapped, [](float* to, float* from, size_t size) { copy_by_kernel(to, from, size); });
    print_speed({"on-device", "copy", bytes}, bytes, time_of([&] { copy(b.second, b.device, bytes); }));
  }
}

inline void managed_transfers(Buffers& b) {
  float* managed = nullptr;
  CUDA_CHECK(cudaMallocManaged(&managed, buffer_bytes));
  for (size_t bytes = 4 * kib; bytes <= buffer_bytes; bytes *= 4) {
    const auto host_writes = [&] { std::memset(managed, 0, bytes); };
    const auto kernel_reads = [&] { copy_by_kernel(b.device, managed, bytes); };
    print_speed({"upload", "managed", bytes}, bytes, time_of(host_writes, kernel_reads));
    print_speed({"upload", "managed, prefetched", bytes}, bytes, time_of(host_writes, [&] {
                  CUDA_CHECK(prefetch_to_device(managed, bytes));
                  kernel_reads();
                }));
    print_speed(
        {"download", "managed", bytes}, bytes,
        time_of([&] { copy_by_kernel(managed, b.device, bytes); }, [&] { std::memcpy(b.pinned, managed, bytes); }));
  }
  CUDA_CHECK(cudaFree(managed));
  print_time({"allocators", "cudaMallocManaged"}, time_of([&] {
               CUDA_CHECK(cudaMallocManaged(&managed, 4 * mib));
               CUDA_CHECK(cudaFree(managed));
             }));
}

inline void host_reads(Buffers& b) {
  constexpr size_t bytes = mib;
  const auto read = [](const char* series, const volatile float* host) {
    print_speed({"host-reads", series}, bytes, time_of([&] {
                  for (size_t i = 0; i < bytes / sizeof(float); ++i) static_cast<void>(host[i]);
                }));
  };
  read("pageable", b.pageable.data());
  read("pinned", b.pinned);
  read("write-combined", b.combined);
}

inline void allocators(Buffers& b) {
  constexpr size_t bytes = 4 * mib;
  void* block = b.pageable.data();
  size_t pitch = 0;
  const auto time_pair = [&](const char* series, auto allocate, auto release, int batch = 1) {
    print_time({"allocators", series}, time_of_each(batch, [&] {
                 CUDA_CHECK(allocate());
                 CUDA_CHECK(release(block));
               }));
  };
  time_pair(
      "cudaHostRegister", [&] { return cudaHostRegister(block, bytes, 0); }, cudaHostUnregister);
  time_pair(
      "cudaMallocHost", [&] { return cudaMallocHost(&block, bytes); }, cudaFreeHost);
  time_pair(
      "write-combined", [&] { return cudaHostAlloc(&block, bytes, cudaHostAllocWriteCombined); }, cudaFreeHost);
  time_pair(
      "cudaMalloc", [&] { return cudaMalloc(&block, bytes); }, cudaFree);
  time_pair(
      "cudaMallocPitch", [&] { return cudaMallocPitch(&block, &pitch, 4000, 1024); }, cudaFree);
  int has_pools = 0;
  CUDA_CHECK(cudaDeviceGetAttribute(&has_pools, cudaDevAttrMemoryPoolsSupported, 0));
  if (has_pools == 0) return;
  const auto give_back = [](void* used) { return cudaFreeAsync(used, nullptr); };
  time_pair(
      "cudaMallocAsync, repeated", [&] { return cudaMallocAsync(&block, bytes, nullptr); }, give_back, 1000);
}

inline void steps(Buffers& b) {
  constexpr size_t bytes = 4 * mib;
  print_time({"steps", "an empty kernel"}, time_of([] { nothing<<<1, 1>>>(); }));
  print_time({"steps", "4 MiB within the device"}, time_of([&] { copy(b.second, b.device, bytes); }));
  const auto round_trip = [&](const char* series, float* host) {
    print_time({"steps", series}, time_of([&] { copy(b.device, host, bytes), copy(host, b.device, bytes); }));
  };
  round_trip("4 MiB up and down, pageable", b.pageable.data());
  round_trip("4 MiB up and down, pinned", b.pinned);
  print_time({"steps", "4 MiB up, pinned, at once"}, time_of([&] { copy(b.device, b.pinned, bytes); }));
  print_time({"steps", "4 MiB up, pinned, in 1024 rows"}, time_of([&] {
               for (size_t row = 0; row < 1024; ++row) copy(b.device + row * 1024, b.pinned + row * 1024, bytes / 1024);
             }));
}

inline void events(Buffers&) {
  for (const unsigned flags : {cudaEventDefault, cudaEventDisableTiming}) {
    cudaEvent_t event = nullptr;
    CUDA_CHECK(cudaEventCreateWithFlags(&event, flags));
    print_time({"events", flags == cudaEventDefault ? "with timing" : "without timing"},
               time_of_each(200, [&] { CUDA_CHECK(cudaEventRecord(event)); }));
    CUDA_CHECK(cudaEventDestroy(event));
  }
}

inline void mapping(Buffers& b) {
  const auto compare = [&](const char* experiment, size_t x, auto read) {
    print_time({experiment, "mapped", x}, time_of([&] { read(b.mapped); }));
    print_time({experiment, "uploaded", x}, time_of([&] { copy(b.second, b.mapped, buffer_bytes), read(b.second); }));
  };
  for (size_t passes = 1; passes <= 8; passes *= 2) {
    compare("rereading", passes, [&](const float* in) {
      for (size_t pass = 0; pass < passes; ++pass) copy_by_kernel(b.device, in, buffer_bytes);
    });
  }
  for (size_t stride = 1; stride <= 4096; stride *= 8) {
    compare("sampling", stride, [&](const float* in) { copy_by_kernel(b.device, in, buffer_bytes, stride); });
  }
}

__global__ void churn(float* values, size_t count, int rounds) {
  if (thread_index() >= count) return;
  float value = values[thread_index()];
  for (int round = 0; round < rounds; ++round) value = value * 0.999f + 1;
  values[thread_index()] = value;
}

inline void overlap(Buffers& b) {
  constexpr size_t count = buffer_bytes / sizeof(float), chunks = 16, chunk = count / chunks;
  constexpr int trial_rounds = 256;
  // Kernels that take as long as the upload leave the most to gain.
  const double upload = time_of([&] { copy(b.device, b.pinned, buffer_bytes); }).median;
  const double trial = time_of([&] { churn<<<blocks_for(count), block_size>>>(b.device, count, trial_rounds); }).median;
  const int rounds = static_cast<int>(std::min(trial_rounds * upload / trial, 1e4));

  cudaStream_t streams[4];
  for (cudaStream_t& stream : streams) CUDA_CHECK(cudaStreamCreate(&stream));
  for (size_t used = 1; used <= 4; ++used) {
    const auto pipeline = [&](const char* series, float* host, bool forgets_the_stream) {
      print_time({"overlap", series, used}, time_of([&] {
                   for (size_t index = 0; index < chunks; ++index) {
                     const cudaStream_t stream = streams[index % used];
                     float *const here = host + index * chunk, *const there = b.device + index * chunk;
                     CUDA_CHECK(cudaMemcpyAsync(there, here, chunk * sizeof(float), cudaMemcpyDefault, stream));
                     churn<<<blocks_for(chunk), block_size, 0, forgets_the_stream ? nullptr : stream>>>(there, chunk,
                                                                                                        rounds);
                     CUDA_CHECK(cudaMemcpyAsync(here, there, chunk * sizeof(float), cudaMemcpyDefault, stream));
                   }
                 }));
    };
    pipeline("pinned", b.pinned, false);
    pipeline("pinned, kernel in stream 0", b.pinned, true);
    pipeline("pageable", b.pageable.data(), false);
  }
  for (const cudaStream_t stream : streams) CUDA_CHECK(cudaStreamDestroy(stream));
}
