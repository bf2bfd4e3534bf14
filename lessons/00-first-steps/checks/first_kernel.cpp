#include "check.cuh"
#include "driver.hpp"

void brighten_photo(const float* device_photo, float* device_brightened, int pixel_count);

static void brighten_photo_of(int pixel_count) {
  const std::vector<float> photo = driver::random_values<float>(pixel_count, 0.1f, 0.6f);
  std::vector<float> brightened = driver::blank<float>(pixel_count);
  const size_t size_in_bytes = pixel_count * sizeof(float);
  float* device_photo = nullptr;
  float* device_brightened = nullptr;
  CUDA_CHECK(cudaMalloc(&device_photo, size_in_bytes));
  CUDA_CHECK(cudaMalloc(&device_brightened, size_in_bytes));
  CUDA_CHECK(cudaMemcpy(device_photo, photo.data(), size_in_bytes, cudaMemcpyHostToDevice));
  CUDA_CHECK(cudaMemcpy(device_brightened, brightened.data(), size_in_bytes, cudaMemcpyHostToDevice));

  brighten_photo(device_photo, device_brightened, pixel_count);

  CUDA_CHECK(cudaMemcpy(brightened.data(), device_brightened, size_in_bytes, cudaMemcpyDeviceToHost));
  driver::hand_over("brightened", brightened, {.tolerance = 1e-6});
  CUDA_CHECK(cudaFree(device_photo));
  CUDA_CHECK(cudaFree(device_brightened));
}

TEST_CASE("a photo of 1000 pixels") {
  brighten_photo_of(1000);
}
TEST_CASE("a photo of exactly two blocks") {
  brighten_photo_of(512);
}
TEST_CASE("a photo of 4099 pixels") {
  brighten_photo_of(4099);
}
TEST_CASE("a single pixel") {
  brighten_photo_of(1);
}
TEST_CASE("a photo of over a million pixels") {
  driver::mark_large();
  brighten_photo_of(1048583);
}
