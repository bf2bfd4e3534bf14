// run also with: --default-stream per-thread
// Correct host code that resembles mistakes.
#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

#include <condition_variable>
#include <future>
#include <thread>

#include "scenario.cuh"

__global__ void add_one(int* values, int count, int stride = 1) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < count) values[index * stride] += 1;
}

static int* pinned(int count) {
  int* memory = nullptr;
  cudaMallocHost(&memory, count * sizeof(int));
  std::memset(memory, 0, count * sizeof(int));
  return memory;
}

static cudaStream_t new_stream() {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  return stream;
}

SCENARIO(pitch_padding_in_copies) {
  static char rows[10][100], whole[10 * 512];
  char* image;
  size_t pitch;
  cudaMallocPitch(&image, &pitch, 100, 10);
  rows[9][99] = 5;
  cudaMemcpy2D(image, pitch, rows, 100, 100, 10, cudaMemcpyHostToDevice);
  cudaMemcpy(whole, image, pitch * 10, cudaMemcpyDeviceToHost);
  EXPECT(whole[9 * pitch + 99] == 5);
}

SCENARIO(library_calls_fill_pinned_memory) {
  int* values;
  cudaMallocHost(&values, 66 * sizeof(int));
  EXPECT(std::fread(values, sizeof(int), 64, std::fopen("/dev/zero", "rb")) == 64);
  std::sscanf("8 9", "%d %d", values + 64, values + 65);
  add_one<<<1, 66>>>(values, 66);
  cudaDeviceSynchronize();
  EXPECT(values[0] == 1 && values[65] == 10);
}

SCENARIO(disjoint_parts_on_two_streams) {
  int* values = pinned(202);
  const cudaStream_t first = new_stream(), second = new_stream();
  add_one<<<1, 101, 0, first>>>(values, 101);
  values[101] = 5;
  add_one<<<1, 101, 0, second>>>(values + 101, 101);
  cudaStreamSynchronize(first);
  EXPECT(values[100] == 1);
  cudaStreamSynchronize(second);
  add_one<<<1, 101, 0, first>>>(values, 101, 2);
  add_one<<<1, 101, 0, second>>>(values + 1, 101, 2);
  cudaDeviceSynchronize();
  EXPECT(values[101] == 7);
}

SCENARIO(handled_allocation_failure) {
  size_t size = size_t{1} << 40;
  int* values;
  while (cudaMalloc(&values, size) != cudaSuccess) size /= 2;
  cudaMemset(values, 0, 4);
  add_one<<<1, 1>>>(values, 1);
  EXPECT(fetched(values) == 1);
}

static void double_it(void* value) {
  *static_cast<int*>(value) *= 2;
}
SCENARIO(host_function_in_a_stream) {
  int* value = pinned(1);
  const cudaStream_t stream = new_stream();
  add_one<<<1, 1, 0, stream>>>(value, 1);
  cudaLaunchHostFunc(stream, double_it, value);
  add_one<<<1, 1, 0, stream>>>(value, 1);
  cudaStreamSynchronize(stream);
  EXPECT(*value == 3);
}

SCENARIO(registered_memory) {
  auto* values = static_cast<int*>(std::calloc(3000, sizeof(int)));
  cudaHostRegister(values, 2000 * sizeof(int), cudaHostRegisterMapped);
  values[7] = 4;
  add_one<<<1, 100>>>(values, 100);
  values[500] = values[2500] = 9;
  cudaDeviceSynchronize();
  EXPECT(values[7] == 5 && values[500] == 9);
  cudaHostUnregister(values);
  std::free(values);
}

static void* work_in_thread(void*) {
  int* values = pinned(64);
  for (int round = 0; round < 50; ++round) {
    add_one<<<1, 64, 0, cudaStreamPerThread>>>(values, 64);
    cudaStreamSynchronize(cudaStreamPerThread);
    EXPECT(values[63]++ == 2 * round + 1);
  }
  return nullptr;
}
SCENARIO(several_host_threads) {
  pthread_t threads[4];
  for (pthread_t& thread : threads) pthread_create(&thread, nullptr, work_in_thread, nullptr);
  for (pthread_t thread : threads) pthread_join(thread, nullptr);
}

__managed__ int managed_total = 5;
__constant__ int factors[2];
static __device__ int device_total;
__device__ const int squares[3] = {0, 1, 4};
__global__ void use_symbols(int index) {
  device_total = managed_total *= factors[1] + squares[index];
}
SCENARIO(symbols) {
  const int three = 3;
  int total = 0;
  cudaMemcpyToSymbol(factors, &three, sizeof three, sizeof three);
  managed_total += 1;
  use_symbols<<<1, 1>>>(1);
  cudaMemcpyFromSymbol(&total, device_total, sizeof total);
  EXPECT(total == 24 && managed_total == 24);
}

SCENARIO(stream_ordered_allocation) {
  int* total = pinned(1);
  const cudaStream_t first = new_stream(), second = new_stream();
  cudaEvent_t event;
  cudaEventCreate(&event);
  for (int round = 0; round < 10; ++round) {
    int* scratch;
    cudaMallocAsync(&scratch, 4, first);
    cudaMemsetAsync(scratch, 0, 4, first);
    cudaEventRecord(event, first);
    cudaStreamWaitEvent(second, event);
    add_one<<<1, 1, 0, second>>>(scratch, 1);
    cudaMemcpyAsync(total, scratch, 4, cudaMemcpyDeviceToHost, second);
    cudaFreeAsync(scratch, second);
  }
  cudaEventRecord(event, second);
  cudaEventSynchronize(event);
  EXPECT(*total == 1);
}

SCENARIO(volume_round_trip) {
  static int in[3][4][5], out[3][4][5];
  in[2][3][4] = 6;
  cudaPitchedPtr volume;
  cudaMemcpy3DParms copy = {};
  copy.extent = make_cudaExtent(sizeof in[0][0], 4, 3);
  cudaMalloc3D(&volume, copy.extent);
  cudaMemset3D(volume, 1, copy.extent);
  copy.srcPtr = make_cudaPitchedPtr(in, sizeof in[0][0], 5, 4);
  copy.dstPtr = volume;
  copy.kind = cudaMemcpyDefault;
  cudaMemcpy3D(&copy);
  copy.srcPtr = volume;
  copy.dstPtr = make_cudaPitchedPtr(out, sizeof in[0][0], 5, 4);
  cudaMemcpy3D(&copy);
  EXPECT(std::memcmp(in, out, sizeof in) == 0);
}

SCENARIO(timing_is_never_zero) {
  cudaEvent_t start, end;
  cudaEventCreate(&start);
  cudaEventCreate(&end);
  cudaEventRecord(start);
  cudaEventRecord(end);
  cudaEventSynchronize(end);
  float milliseconds = 0;
  cudaEventElapsedTime(&milliseconds, start, end);
  EXPECT(milliseconds > 0);
}

/// Reads a kernel's result after waiting only for a host function that follows the kernel.
template <typename Wait>
static void read_after_signal(cudaHostFn_t signal, Wait wait) {
  int* value = pinned(1);
  *value = 0;
  add_one<<<1, 1>>>(value, 1);
  cudaLaunchHostFunc(nullptr, signal, nullptr);
  wait();
  EXPECT(*value == 1);
}
SCENARIO(waiting_for_a_host_functions_signal) {
  static std::promise<void> promise;
  read_after_signal([](void*) { promise.set_value(); }, [] { promise.get_future().wait(); });

  static volatile bool is_flagged = false;
  read_after_signal([](void*) { is_flagged = true; },
                    [] {
                      while (!is_flagged) std::this_thread::yield();
                    });

  static sem_t semaphore;
  sem_init(&semaphore, 0, 0);
  read_after_signal([](void*) { sem_post(&semaphore); }, [] { sem_wait(&semaphore); });

  static int pipe_ends[2];
  static char byte;
  EXPECT(pipe(pipe_ends) == 0);
  read_after_signal([](void*) { EXPECT(write(pipe_ends[1], "x", 1) == 1); },
                    [] { EXPECT(read(pipe_ends[0], &byte, 1) == 1); });

  static std::mutex mutex;
  static std::condition_variable condition;
  static bool is_ready = false;
  read_after_signal(
      [](void*) {
        const std::lock_guard<std::mutex> lock(mutex);
        is_ready = true;
        condition.notify_one();
      },
      [] {
        std::unique_lock<std::mutex> lock(mutex);
        condition.wait(lock, [] { return is_ready; });
      });
}

SCENARIO(printing_beside_a_kernel) {
  int* value = pinned(1);
  *value = 0;
  add_one<<<1, 1>>>(value, 1);
  const char* const text = reinterpret_cast<char*>(value);
  EXPECT(std::printf("%.1f %.1Lf %p %s%.*s\n", 0.5, 1.5L, static_cast<const void*>(text), "end", 0, text) > 12);
  EXPECT(std::printf("%.0s\n", text) == 1);
  EXPECT(std::printf("%.1f %.1Lf %lld %p %s\n", 0.5, 1.5L, 2LL, static_cast<const void*>(text), "end") > 14);
  cudaDeviceSynchronize();
}
