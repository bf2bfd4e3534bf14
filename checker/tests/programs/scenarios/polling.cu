// Hosts that poll, and hosts that only ask.
#include <unistd.h>

#include <atomic>
#include <cuda/atomic>
#include <thread>

#include "scenario.cuh"

static int* pinned(int count) {
  int* memory = nullptr;
  cudaMallocHost(&memory, count * sizeof(int));
  std::memset(memory, 0, count * sizeof(int));
  return memory;
}

static cudaStream_t new_stream() {
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  return stream;
}

__global__ void fill(int* values) {
  values[blockIdx.x * blockDim.x + threadIdx.x] = 3;
}

__global__ void announce(int* result, volatile int* ready) {
  *result = 3;
  __threadfence_system();
  *ready = 1;
}

__global__ void set_flag(volatile int* flag, int value) {
  *flag = value;
}

/// A result that a kernel has been told to write.
static int* queued_result(cudaStream_t stream = nullptr) {
  int* result = pinned(1);
  fill<<<1, 1, 0, stream>>>(result);
  return result;
}

struct Announcement {
  Announcement() { announce<<<1, 1>>>(result, ready); }

  int* result = pinned(2);
  volatile int* ready = result + 1;
};

SCENARIO(queries_until_ready) {
  const cudaStream_t stream = new_stream();
  cudaEvent_t done;
  cudaEventCreate(&done);
  for (int round = 0; round < 200; ++round) {
    const int* result = queued_result(stream);
    while (cudaStreamQuery(stream) == cudaErrorNotReady) {
    }
    EXPECT(*result == 3);
    result = queued_result(stream);
    cudaEventRecord(done, stream);
    int count = 0;
    for (; cudaEventQuery(done) == cudaErrorNotReady; ++count) sleep(60);  // These sleeps are left out.
    EXPECT(count > 0 && cudaEventQuery(done) == cudaSuccess && *result == 3 && cudaGetLastError() == cudaSuccess);
  }
}

SCENARIO(queries_with_a_wait_to_fall_back_on) {
  for (int tries = 1; tries < 50; ++tries) {
    const int* result = queued_result();
    cudaError_t status = cudaErrorNotReady;
    for (int count = 0; count < tries && status != cudaSuccess; ++count) status = cudaStreamQuery(nullptr);
    if (status != cudaSuccess) cudaDeviceSynchronize();
    EXPECT(*result == 3);
  }
}

SCENARIO(queries_that_go_on_after_ready) {
  const int* result = queued_result();
  bool is_done = false;
  for (int count = 0; count < 1000; ++count) is_done |= cudaStreamQuery(nullptr) == cudaSuccess;
  if (!is_done) cudaDeviceSynchronize();
  EXPECT(*result == 3);

  result = queued_result();
  cudaError_t status = cudaErrorNotReady;
  for (int count = 0; count < 1000; ++count) status = cudaStreamQuery(nullptr);
  if (status != cudaSuccess) cudaDeviceSynchronize();
  EXPECT(*result == 3);

  result = queued_result();
  for (int count = 0; cudaStreamQuery(nullptr) != cudaSuccess || count < 100;) ++count;
  EXPECT(*result == 3);
}

SCENARIO(queries_of_several_streams) {
  const cudaStream_t streams[] = {new_stream(), new_stream(), new_stream()};
  const int* results[3];
  for (int index = 0; index < 3; ++index) results[index] = queued_result(streams[index]);
  for (bool are_done = false; !are_done;) {
    are_done = true;
    for (const cudaStream_t stream : streams) are_done &= cudaStreamQuery(stream) == cudaSuccess;
  }
  for (const int* result : results) EXPECT(*result == 3);

  for (int index = 0; index < 3; ++index) results[index] = queued_result(streams[index]);
  for (int left = 3, index = 0; left > 0; index = (index + 1) % 3) {
    if (results[index] == nullptr || cudaStreamQuery(streams[index]) != cudaSuccess) continue;
    EXPECT(*results[index] == 3);
    results[index] = nullptr;
    --left;
  }
}

SCENARIO(ignored_queries_in_a_row) {
  const int* result = queued_result();
  cudaStreamQuery(nullptr);
  cudaStreamQuery(nullptr);
  if (cudaStreamQuery(nullptr) != cudaSuccess) cudaStreamQuery(nullptr);
  std::printf("%d\n", *result);  // error: missing-sync
}

SCENARIO(ten_ignored_queries_with_sleep) {
  const int* result = queued_result();
  for (int count = 0; count < 10; ++count) {
    usleep(1000);
    cudaStreamQuery(nullptr);
  }
  std::printf("%d\n", *result);  // error: missing-sync
}

SCENARIO(a_thousand_queries_checked_only_for_errors) {
  const int* result = queued_result();
  cudaEvent_t done;
  cudaEventCreate(&done);
  cudaEventRecord(done);
  for (int count = 0; count < 1000; ++count) {
    const cudaError_t status = cudaEventQuery(done);
    EXPECT(status == cudaSuccess || status == cudaErrorNotReady);
    cudaStreamQuery(nullptr);
    cudaGetLastError();
  }
  std::printf("%d\n", *result);  // error: missing-sync
}

SCENARIO(queries_of_another_stream) {
  const cudaStream_t stream = new_stream();
  const int* result = queued_result();
  queued_result(stream);
  while (cudaStreamQuery(stream) != cudaSuccess) {
  }
  std::printf("%d\n", *result);  // error: missing-sync
}

SCENARIO(spins_on_a_flag) {
  int* memory = pinned(2);
  volatile int* ready = memory + 1;
  for (int round = 0; round < 20; ++round) {
    announce<<<1, 1>>>(memory, ready);
    int count = 0;
    while (*ready == 0) ++count;
    EXPECT(count > 0 && memory[0] == 3 && memory[1] == 1);
    memory[0] = *ready = 0;
  }
}

__global__ void announce_by_release(int* result, int* ready) {
  *result = 3;
  cuda::atomic_ref<int, cuda::thread_scope_system>(*ready).store(1, cuda::memory_order_release);
}
SCENARIO(spins_on_atomics_in_registered_memory) {
  static int memory[4];
  cudaHostRegister(memory, sizeof memory, cudaHostRegisterMapped);
  announce_by_release<<<1, 1>>>(memory, memory + 1);
  while (cuda::atomic_ref<int>(memory[1]).load(cuda::memory_order_acquire) == 0) std::this_thread::yield();
  EXPECT(memory[0] == 3);
  announce_by_release<<<1, 1>>>(memory + 2, memory + 3);
  while (reinterpret_cast<std::atomic<int>&>(memory[3]).exchange(0) == 0) {
  }
  EXPECT(memory[2] == 3);
}

SCENARIO(spins_on_a_managed_flag) {
  int* memory = nullptr;
  cudaMallocManaged(&memory, 2 * sizeof(int));
  memory[1] = 0;
  announce<<<1, 1>>>(memory, memory + 1);
  while (static_cast<volatile int*>(memory)[1] == 0) {
  }
  EXPECT(memory[0] == 3);
}

SCENARIO(spins_in_another_thread) {
  const Announcement announcement;
  std::thread poller([&] {
    while (*announcement.ready == 0) {
    }
  });
  for (int count = 0; count < 100; ++count) cudaPeekAtLastError();
  poller.join();
  EXPECT(*announcement.result == 3);
}

SCENARIO(flag_that_later_work_sets) {
  int* flag = pinned(1);
  const volatile int* ready = flag;
  const int* result = queued_result();
  set_flag<<<1, 1>>>(flag, 1);
  while (*ready != 1) {
  }
  EXPECT(*result == 3);
  result = queued_result();
  cudaMemsetAsync(flag, 0, sizeof *flag);
  while (*ready != 0) {
  }
  EXPECT(*result == 3);
}

__global__ void fill_and_count(int* values, int* flags, int* finished) {
  values[blockIdx.x * blockDim.x + threadIdx.x] = 3;
  __syncthreads();
  if (threadIdx.x != 0) return;
  __threadfence_system();
  flags[blockIdx.x] = 1;
  atomicAdd_system(finished, 1);
}
SCENARIO(counter_of_finished_blocks) {
  constexpr int blocks = 4096;  // More than the simulator keeps earlier values of.
  int *values = pinned(blocks * 128), *finished = pinned(1);
  fill_and_count<<<blocks, 128>>>(values, zeroed(blocks), finished);
  while (*static_cast<volatile int*>(finished) < blocks) {
  }
  for (int index = 0; index < blocks * 128; ++index) EXPECT(static_cast<volatile int*>(values)[index] == 3);
  std::memset(values, 0, blocks * 128 * sizeof(int));
}

SCENARIO(flag_for_each_block) {
  int *values = pinned(40 * 64), *flags = pinned(40);
  fill_and_count<<<40, 64>>>(values, flags, zeroed(1));
  for (int block = 0; block < 39; ++block) {
    while (static_cast<volatile int*>(flags)[block] == 0) {
    }
    EXPECT(values[block * 64 + 63] == 3);
  }
  std::printf("%d\n", values[39 * 64]);  // error: missing-sync; help: a flag vouches only for
}

SCENARIO(published_device_memory_in_another_stream) {
  int *result = zeroed(1), *copy = pinned(1);
  volatile int* ready = pinned(1);
  const cudaStream_t stream = new_stream();
  announce<<<1, 1>>>(result, ready);
  while (*ready == 0) {
  }
  cudaMemcpyAsync(copy, result, sizeof *copy, cudaMemcpyDeviceToHost, stream);
  cudaStreamSynchronize(stream);
  EXPECT(*copy == 3);
}

SCENARIO(peeks_with_a_wait_to_fall_back_on) {
  for (int tries = 1; tries < 50; ++tries) {
    const Announcement announcement;
    int is_ready = 0;
    for (int count = 0; count < tries && is_ready == 0; ++count) is_ready = *announcement.ready;
    if (is_ready == 0) cudaDeviceSynchronize();
    EXPECT(*announcement.result == 3);
  }
  const Announcement announcement;
  while (cudaStreamQuery(nullptr) == cudaErrorNotReady) std::printf("%d\n", *announcement.ready);
  EXPECT(*announcement.result == 3 && *announcement.ready == 1);
}

SCENARIO(volatile_read_of_each_element) {
  int* values = pinned(1 << 20);
  fill<<<1 << 12, 256>>>(values);
  const volatile int* hidden = values;
  int sum = 0;
  for (int index = 0; index < 1 << 20; ++index) sum += hidden[index];  // error: missing-sync; help: is no wait
  cudaDeviceSynchronize();
}

SCENARIO(volatile_read_of_a_download) {
  int* values = pinned(100);
  cudaMemcpyAsync(values, zeroed(100), 100 * sizeof(int), cudaMemcpyDeviceToHost);
  std::printf("%d\n", *static_cast<volatile int*>(values));  // error: missing-sync
  cudaDeviceSynchronize();
}

SCENARIO(volatile_on_both_sides) {
  int* value = pinned(1);
  set_flag<<<1, 1>>>(value, 42);
  EXPECT(*static_cast<volatile int*>(value) == 0);  // error: missing-sync
  cudaFreeHost(value);
}

SCENARIO(one_atomic_load) {
  const auto* result = reinterpret_cast<std::atomic<int>*>(queued_result());
  std::printf("%d\n", result->load());  // error: missing-sync
  cudaDeviceSynchronize();
}

SCENARIO(a_thousand_reads_of_a_flag) {
  const Announcement announcement;
  int is_ready = 0;
  for (int count = 0; count < 1000; ++count) is_ready = *announcement.ready;
  std::printf("%d %d\n", is_ready, *announcement.result);  // error: missing-sync
}

__global__ void announce_carelessly(int* results, volatile int* ready, bool has_fence) {
  results[0] = 3;
  if (has_fence) __threadfence_system();
  *ready = 1;
  results[1] = 4;
}
SCENARIO(flag_without_a_fence) {
  int* results = pinned(2);
  volatile int* ready = pinned(1);
  announce_carelessly<<<1, 1>>>(results, ready, false);
  while (*ready == 0) {
  }
  std::printf("%d\n", results[0]);  // error: missing-sync
}

// -- queued_work_uses_what_a_flag_does_not_cover
void fetch_after_flag(bool has_fence, int index) {
  int *results = zeroed(2), *copy = pinned(1);
  volatile int* ready = pinned(1);
  const cudaStream_t other = new_stream();
  announce_carelessly<<<1, 1>>>(results, ready, has_fence);
  while (*ready == 0) {
  }
  cudaMemcpyAsync(copy, results + index, 4, cudaMemcpyDeviceToHost, other);  // error: stream-race; help: vouches
  cudaStreamSynchronize(other);
}
SCENARIO(queued_work_uses_what_a_flag_does_not_cover) {
  fetch_after_flag(true, 1);
}
SCENARIO(queued_work_uses_what_a_flag_covers) {
  fetch_after_flag(true, 0);
}

// -- queued_work_uses_the_part_of_another_block
__global__ void announce_each_part(int* parts, volatile int* ready) {
  parts[blockIdx.x * blockDim.x + threadIdx.x] = 5;
  __threadfence_system();
  __syncthreads();
  if (threadIdx.x == 0) ready[blockIdx.x] = 1;
}
void fetch_each_part(int count, int lookahead) {
  int *parts = zeroed(count * 256), *copy = pinned(256);
  volatile int* ready = pinned(count);
  const cudaStream_t other = new_stream();
  announce_each_part<<<count, 256>>>(parts, ready);
  for (int part = 0; part + lookahead < count; ++part) {
    while (ready[part] == 0) {
    }
    const int* source = parts + (part + lookahead) * 256;
    cudaMemcpyAsync(copy, source, 256 * sizeof(int), cudaMemcpyDeviceToHost, other);  // error: stream-race
  }
  cudaStreamSynchronize(other);
}
SCENARIO(queued_work_uses_the_part_of_another_block) {
  fetch_each_part(2, 1);
}
SCENARIO(queued_work_uses_each_part_after_its_flag) {
  fetch_each_part(1100, 0);
}

SCENARIO(write_after_the_flag) {
  int* results = pinned(2);
  volatile int* ready = pinned(1);
  announce_carelessly<<<1, 1>>>(results, ready, true);
  while (*ready == 0) {
  }
  EXPECT(results[0] == 3);
  std::printf("%d\n", results[1]);  // error: missing-sync
}

__global__ void last_thread_announces(int* values, volatile int* ready) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  values[index] = 3;
  __threadfence_system();
  if (index + 1 == gridDim.x * blockDim.x) *ready = 1;
}
SCENARIO(flag_of_a_thread_that_waits_for_no_other) {
  int* values = pinned(256);
  volatile int* ready = pinned(1);
  last_thread_announces<<<2, 128>>>(values, ready);
  while (*ready == 0) {
  }
  EXPECT(values[255] == 3);
  std::printf("%d\n", values[0]);  // error: missing-sync
}

SCENARIO(cannot_see_that_a_poll_gives_up_late) {
  const int* result = queued_result();
  for (int count = 0; count < 100 && cudaStreamQuery(nullptr) != cudaSuccess;) ++count;
  EXPECT(*result == 3);
}

SCENARIO(cannot_see_ignored_queries_that_end_at_a_done) {
  const int* result = queued_result();
  for (int count = 0; count < 21; ++count) cudaStreamQuery(nullptr);
  EXPECT(*result == 3);
}

SCENARIO(cannot_see_an_early_read_that_looks_like_a_peek) {
  int* value = pinned(1);
  set_flag<<<1, 1>>>(value, 42);
  EXPECT(*static_cast<volatile int*>(value) == 0);
  cudaDeviceSynchronize();
}
