// A courier keeps the map position of every address in the city. For each of today's few orders, a thread looks up
// the address and finds how far away the nearest parcel locker is. A float2 is a struct of two floats: x and y.
#include <cmath>

#include "check.cuh"

constexpr int block_size = 256;

__global__ void nearest_locker(const float2* addresses, const float2* lockers, int locker_count, const int* orders,
                               float* distances, int order_count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= order_count) return;
  const float2 home = addresses[orders[i]];
  float nearest = INFINITY;
  for (int k = 0; k < locker_count; ++k) {
    const float east = lockers[k].x - home.x;
    const float north = lockers[k].y - home.y;
    nearest = fminf(nearest, east * east + north * north);
  }
  distances[i] = sqrtf(nearest);
}

// TODO: The distances are right, but the kernel spends its time waiting for the bus. All four arrays are the caller's,
// and lie in mapped memory. Decide for each whether it should stay there, so that few bytes cross the bus: at most
// twice as many as in the reference solution. A busy day has 1,009 orders, 499 lockers and 50,021 addresses.
// No day has more lockers, but there may be any number of orders.
// The checker calls this function: keep its name and parameters.
void measure_orders(const float2* addresses, int address_count, const float2* lockers, int locker_count,
                    const int* orders, float* distances, int order_count) {
  const int block_count = (order_count + block_size - 1) / block_size;
  nearest_locker<<<block_count, block_size>>>(addresses, lockers, locker_count, orders, distances, order_count);
  CUDA_CHECK(cudaGetLastError());
  CUDA_CHECK(cudaDeviceSynchronize());
}
