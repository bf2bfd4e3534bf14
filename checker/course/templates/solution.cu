// A thermometer reads too low, so a kernel adds an offset to each of its readings.
#include "check.cuh"

constexpr int block_size = 256;

__global__ void add_offset(float* readings, int reading_count, float offset) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < reading_count) readings[index] += offset;
}

void calibrate(const float* readings, float* calibrated, int reading_count, float offset) {
  const size_t size_in_bytes = reading_count * sizeof(float);
  float* device_readings = nullptr;
  CUDA_CHECK(cudaMalloc(&device_readings, size_in_bytes));
  CUDA_CHECK(cudaMemcpy(device_readings, readings, size_in_bytes, cudaMemcpyHostToDevice));
  const int block_count = (reading_count + block_size - 1) / block_size;
  add_offset<<<block_count, block_size>>>(device_readings, reading_count, offset);
  CUDA_CHECK(cudaGetLastError());
  CUDA_CHECK(cudaMemcpy(calibrated, device_readings, size_in_bytes, cudaMemcpyDeviceToHost));
  CUDA_CHECK(cudaFree(device_readings));
}
