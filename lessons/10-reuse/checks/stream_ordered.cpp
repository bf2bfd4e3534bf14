#include "check.cuh"
#include "driver.hpp"

void queue_smoothing(float* device_signal, int sample_count, cudaStream_t stream);

static void smooth_signal_of(int sample_count, int passes) {
  const size_t size_in_bytes = sample_count * sizeof(float);
  float* signal = nullptr;
  float* device_signal = nullptr;
  cudaStream_t stream;
  CUDA_CHECK(cudaMallocHost(&signal, size_in_bytes));
  CUDA_CHECK(cudaMalloc(&device_signal, size_in_bytes));
  CUDA_CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  std::memcpy(signal, driver::random_values<float>(sample_count, -1.0f, 1.0f).data(), size_in_bytes);

  CUDA_CHECK(cudaMemcpyAsync(device_signal, signal, size_in_bytes, cudaMemcpyHostToDevice, stream));
  for (int pass = 0; pass < passes; ++pass) queue_smoothing(device_signal, sample_count, stream);
  CUDA_CHECK(cudaMemcpyAsync(signal, device_signal, size_in_bytes, cudaMemcpyDeviceToHost, stream));
  CUDA_CHECK(cudaStreamSynchronize(stream));  // The one wait that the exercise promises.
  driver::hand_over("signal", signal, sample_count, {.tolerance = 1e-5});

  cudaStreamDestroy(stream);
  cudaFree(device_signal);
  cudaFreeHost(signal);
}

TEST_CASE("a long signal") {
  smooth_signal_of(5003, 1);
}
TEST_CASE("three passes in a row") {
  smooth_signal_of(257, 3);
}
TEST_CASE("a single sample") {
  smooth_signal_of(1, 1);
}
TEST_CASE("a signal of 300,007 samples") {
  driver::mark_large();
  smooth_signal_of(300007, 1);
}
