// What NVIDIA's documentation says of pools, copies within the host, and cards under Windows.
// run also with: --profile windows
#include "scenario.cuh"

__global__ void add_one(int* values) {
  atomicAdd(&values[threadIdx.x], 1);
}

static bool has(cudaDeviceAttr attribute) {
  int value = 0;
  cudaDeviceGetAttribute(&value, attribute, 0);
  return value != 0;
}

SCENARIO(reset_leaves_a_pools_memory) {
  int* value = nullptr;
  const int seven = 7;
  cudaMallocAsync(&value, sizeof seven, nullptr);
  cudaMemcpy(value, &seven, sizeof seven, cudaMemcpyHostToDevice);
  cudaDeviceReset();
  EXPECT(fetched(value) == 7);
  EXPECT(cudaMemcpy(value, &seven, sizeof seven, cudaMemcpyHostToDevice) == cudaSuccess);
  EXPECT(cudaFree(value) == cudaSuccess);
}

SCENARIO(reset_releases_no_pools_memory) {
  int* value = nullptr;
  cudaMallocAsync(&value, sizeof *value, nullptr);  // warning: leak
}

static int* from_a_pool_in_host_memory() {
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location = {cudaMemLocationTypeHost, 0};
  cudaMemPool_t pool = nullptr;
  cudaMemPoolCreate(&pool, &properties);
  int* value = nullptr;
  cudaMallocFromPoolAsync(&value, sizeof *value, pool, nullptr);
  cudaStreamSynchronize(nullptr);
  return value;
}
SCENARIO(pool_in_host_memory) {
  int* value = from_a_pool_in_host_memory();
  *value = 7;
  int* copy = zeroed(1);
  cudaMemcpyAsync(copy, value, sizeof *value, cudaMemcpyHostToDevice);
  EXPECT(cudaFreeAsync(value, nullptr) == cudaSuccess);
  EXPECT(fetched(copy) == 7);
}

SCENARIO(copy_within_the_host_waits) {
  int* values = nullptr;
  cudaMallocHost(&values, 2 * sizeof(int));
  values[0] = 6;
  add_one<<<1, 1>>>(values);
  cudaMemcpyAsync(values + 1, values, sizeof(int), cudaMemcpyHostToHost);
  EXPECT(values[1] == 7);
}

SCENARIO(registered_memory_at_its_device_address) {
  static int values[64];
  int* on_device = nullptr;
  cudaHostRegister(values, sizeof values, cudaHostRegisterMapped);
  cudaHostGetDevicePointer(&on_device, values + 8, 0);
  EXPECT((on_device == values + 8) == has(cudaDevAttrCanUseHostPointerForRegisteredMem));
  cudaPointerAttributes attributes{};
  cudaPointerGetAttributes(&attributes, on_device);
  EXPECT(attributes.hostPointer == values + 8 && attributes.devicePointer == on_device);
  cudaMemset(on_device, 0, 56 * sizeof(int));
  values[9] = 4;
  add_one<<<1, 56>>>(on_device);
  EXPECT(fetched(on_device + 1) == 5 && values[9] == 5 && values[7] == 0 && values[63] == 1);
}
