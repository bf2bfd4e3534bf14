#include <cstdint>

#include "check.cuh"
#include "driver.hpp"

void crop(const uint16_t* xray, size_t pitch, int left, int top, int width, int height, uint16_t* detail);

constexpr int xray_width = 300;
constexpr int xray_height = 61;

static void crop_rectangle(int left, int top, int width, int height) {
  const std::vector<uint16_t> pixels = driver::random_values<uint16_t>(xray_width * xray_height, 0, 4095);
  constexpr size_t row_bytes = xray_width * sizeof(uint16_t);
  uint16_t* xray = nullptr;
  size_t pitch = 0;
  CUDA_CHECK(cudaMallocPitch(&xray, &pitch, row_bytes, xray_height));
  CUDA_CHECK(cudaMemcpy2D(xray, pitch, pixels.data(), row_bytes, row_bytes, xray_height, cudaMemcpyHostToDevice));

  std::vector<uint16_t> detail = driver::blank<uint16_t>(width * height);
  crop(xray, pitch, left, top, width, height, detail.data());
  driver::hand_over("detail", detail, {.row_length = static_cast<size_t>(width)});
  CUDA_CHECK(cudaFree(xray));
}

TEST_CASE("a rectangle in the middle") {
  crop_rectangle(70, 11, 45, 17);
}

TEST_CASE("a rectangle in the bottom right corner") {
  crop_rectangle(xray_width - 33, xray_height - 9, 33, 9);
}

TEST_CASE("the whole X-ray") {
  crop_rectangle(0, 0, xray_width, xray_height);
}

TEST_CASE("a single pixel") {
  crop_rectangle(5, 3, 1, 1);
}
TEST_CASE("a card whose pitch is a multiple of 256 bytes") {
  driver::use_card({.pitch_alignment = 256});
  crop_rectangle(70, 11, 45, 17);
}
