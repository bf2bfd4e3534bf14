#include "check.cuh"
#include "driver.hpp"

int count_burnt_pixels(const float* device_frame, int pixel_count, cudaStream_t stream);

static void count_in_frame_of(int pixel_count, float darkest) {
  const size_t size_in_bytes = pixel_count * sizeof(float);
  float* frame = nullptr;
  float* device_frame = nullptr;
  cudaStream_t stream;
  CUDA_CHECK(cudaMallocHost(&frame, size_in_bytes));
  CUDA_CHECK(cudaMalloc(&device_frame, size_in_bytes));
  CUDA_CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  std::memcpy(frame, driver::random_values<float>(pixel_count, darkest, 1.0f).data(), size_in_bytes);
  CUDA_CHECK(cudaMemcpyAsync(device_frame, frame, size_in_bytes, cudaMemcpyHostToDevice, stream));

  driver::hand_over_value("count", count_burnt_pixels(device_frame, pixel_count, stream));

  cudaStreamSynchronize(stream);
  cudaStreamDestroy(stream);
  cudaFree(device_frame);
  cudaFreeHost(frame);
}

TEST_CASE("an ordinary frame") {
  count_in_frame_of(10007, 0.0f);
}
TEST_CASE("a burnt-out frame one pixel larger than a block") {
  count_in_frame_of(257, 0.95f);
}
TEST_CASE("a single burnt-out pixel") {
  count_in_frame_of(1, 0.95f);
}
TEST_CASE("a frame of 300,007 pixels") {
  driver::mark_large();
  count_in_frame_of(300007, 0.0f);
}
