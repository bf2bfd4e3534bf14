// What a card under Windows refuses.
// run only with: --profile windows
#include "scenario.cuh"

// -- registered_memory_at_its_host_address
__global__ void set(int* value) {
  *value = 1;  // error: device-touches-host; help: cudaHostGetDevicePointer
}
SCENARIO(registered_memory_at_its_host_address) {
  int* value = new int(0);
  cudaHostRegister(value, sizeof *value, cudaHostRegisterMapped);
  set<<<1, 1>>>(value);
  EXPECT(cudaDeviceSynchronize() == cudaErrorIllegalAddress);
  cudaHostUnregister(value);
  delete value;
}

// -- advice_that_needs_concurrent_access
static cudaError_t advise(cudaMemoryAdvise advice, int device) {
  int* values = nullptr;
  cudaMallocManaged(&values, 4096);
#if CUDART_VERSION >= 13000
  const cudaMemLocation where{device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, device};
#else
  const int where = device;
#endif
  return cudaMemAdvise(values, 4096, advice, where);  // error: invalid-argument; help: ConcurrentManagedAccess
}
SCENARIO(advice_that_needs_concurrent_access) {
  EXPECT(advise(cudaMemAdviseSetPreferredLocation, 0) == cudaErrorInvalidDevice);
  EXPECT(advise(cudaMemAdviseSetAccessedBy, 0) == cudaErrorInvalidDevice);
}

SCENARIO(advice_that_needs_no_device) {
  EXPECT(advise(cudaMemAdviseSetPreferredLocation, cudaCpuDeviceId) == cudaSuccess);
  EXPECT(advise(cudaMemAdviseSetReadMostly, 99) == cudaSuccess);
}
