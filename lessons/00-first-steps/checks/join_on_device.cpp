#include "check.cuh"
#include "driver.hpp"

float3* join_clouds(const float3* device_front, int front_count, const float3* device_rear, int rear_count);

static float3* scan(int point_count) {
  const std::vector<float> coordinates = driver::random_values<float>(3 * point_count, -20.0f, 20.0f);
  float3* device_cloud = nullptr;
  CUDA_CHECK(cudaMalloc(&device_cloud, point_count * sizeof(float3)));
  CUDA_CHECK(cudaMemcpy(device_cloud, coordinates.data(), point_count * sizeof(float3), cudaMemcpyHostToDevice));
  return device_cloud;
}

static void join(int front_count, int rear_count) {
  float3* device_front = scan(front_count);
  float3* device_rear = scan(rear_count);
  float3* device_joined = join_clouds(device_front, front_count, device_rear, rear_count);

  std::vector<float> joined = driver::blank<float>(3 * (front_count + rear_count));
  CUDA_CHECK(cudaMemcpy(joined.data(), device_joined, joined.size() * sizeof(float), cudaMemcpyDeviceToHost));
  driver::hand_over("device_joined", joined, {.row_length = 3});
  CUDA_CHECK(cudaFree(device_front));
  CUDA_CHECK(cudaFree(device_rear));
  CUDA_CHECK(cudaFree(device_joined));
}

TEST_CASE("100 points in front and 257 behind") {
  join(100, 257);
}
TEST_CASE("1031 points in front and one behind") {
  join(1031, 1);
}
TEST_CASE("the front scanner sees nothing") {
  join(0, 37);
}
TEST_CASE("the rear scanner sees nothing") {
  join(37, 0);
}
TEST_CASE("100,003 points in front and 257 behind") {
  driver::mark_large();
  join(100003, 257);
}
