// The card's description, limits and error texts.
#pragma once
#include <initializer_list>

#include "../groups.cuh"

// Not every toolkit has a header for these.
extern "C" cudaError_t cudaProfilerStart();
extern "C" cudaError_t cudaProfilerStop();

/// Where the card is plugged in says nothing about the card.
inline bool describes_the_computer(int attribute) {
  constexpr int pci_bus = 33, pci_device = 34, pci_domain = 50, board_group = 85, host_numa = 134, pci_subsystem = 140;
  for (const int other : {pci_bus, pci_device, pci_domain, board_group, host_numa, pci_subsystem}) {
    if (attribute == other) return true;
  }
  return false;
}

inline void attributes() {
  for (int attribute = 0; attribute < cudaDevAttrMax; ++attribute) {
    if (describes_the_computer(attribute)) continue;
    int value = -1;
    const cudaError_t status = cudaDeviceGetAttribute(&value, static_cast<cudaDeviceAttr>(attribute), 0);
    std::printf("attribute %d -> %s %d\n", attribute, cudaGetErrorName(status), value);
  }
  int value = 0;
  CALL(cudaDeviceGetAttribute(&value, static_cast<cudaDeviceAttr>(1000), 0));
  CALL(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 99));
  CALL(cudaDeviceGetAttribute(nullptr, cudaDevAttrWarpSize, 0));
}

template <typename Number>
void print_numbers(Number number) {
  std::printf(" %lld", static_cast<long long>(number));
}

template <size_t count>
void print_numbers(int (&numbers)[count]) {
  for (const int number : numbers) print_numbers(number);
}

#define FIELD(name) (std::printf(#name " ->"), print_numbers(card.name), std::puts(""))

inline void properties() {
  cudaDeviceProp card;
  CALL(cudaGetDeviceProperties(&card, 99));
  CALL(cudaGetDeviceProperties(nullptr, 0));
  CALL(cudaGetDeviceProperties(&card, 0));
  std::printf("name -> %.21s\n", card.name);  // The simulator says that it is one, after the name.
  FIELD(totalGlobalMem), FIELD(sharedMemPerBlock), FIELD(regsPerBlock), FIELD(warpSize), FIELD(memPitch),
      FIELD(maxThreadsPerBlock), FIELD(maxThreadsDim), FIELD(maxGridSize);
  FIELD(totalConstMem), FIELD(major), FIELD(minor), FIELD(textureAlignment), FIELD(texturePitchAlignment),
      FIELD(multiProcessorCount), FIELD(integrated), FIELD(canMapHostMemory);
  FIELD(maxTexture1D), FIELD(maxTexture1DMipmap), FIELD(maxTexture2D), FIELD(maxTexture2DMipmap),
      FIELD(maxTexture2DLinear), FIELD(maxTexture2DGather), FIELD(maxTexture3D), FIELD(maxTexture3DAlt);
  FIELD(maxTextureCubemap), FIELD(maxTexture1DLayered), FIELD(maxTexture2DLayered), FIELD(maxTextureCubemapLayered),
      FIELD(maxSurface1D), FIELD(maxSurface2D), FIELD(maxSurface3D), FIELD(maxSurface1DLayered);
  FIELD(maxSurface2DLayered), FIELD(maxSurfaceCubemap), FIELD(maxSurfaceCubemapLayered), FIELD(surfaceAlignment),
      FIELD(concurrentKernels), FIELD(ECCEnabled), FIELD(tccDriver), FIELD(asyncEngineCount);
  FIELD(unifiedAddressing), FIELD(memoryBusWidth), FIELD(l2CacheSize), FIELD(persistingL2CacheMaxSize),
      FIELD(maxThreadsPerMultiProcessor), FIELD(streamPrioritiesSupported), FIELD(globalL1CacheSupported),
      FIELD(localL1CacheSupported);
  FIELD(sharedMemPerMultiprocessor), FIELD(regsPerMultiprocessor), FIELD(managedMemory), FIELD(isMultiGpuBoard),
      FIELD(hostNativeAtomicSupported), FIELD(pageableMemoryAccess), FIELD(concurrentManagedAccess),
      FIELD(computePreemptionSupported);
  FIELD(canUseHostPointerForRegisteredMem), FIELD(cooperativeLaunch), FIELD(sharedMemPerBlockOptin),
      FIELD(pageableMemoryAccessUsesHostPageTables), FIELD(directManagedMemAccessFromHost),
      FIELD(maxBlocksPerMultiProcessor), FIELD(accessPolicyMaxWindowSize), FIELD(reservedSharedMemPerBlock);
  FIELD(hostRegisterSupported), FIELD(sparseCudaArraySupported), FIELD(hostRegisterReadOnlySupported),
      FIELD(timelineSemaphoreInteropSupported), FIELD(memoryPoolsSupported), FIELD(gpuDirectRDMASupported),
      FIELD(gpuDirectRDMAFlushWritesOptions), FIELD(gpuDirectRDMAWritesOrdering);
  FIELD(memoryPoolSupportedHandleTypes), FIELD(deferredMappingCudaArraySupported), FIELD(ipcEventSupported),
      FIELD(clusterLaunch), FIELD(unifiedFunctionPointers);
}

inline void device() {
  int number = -1;
  unsigned flags = 0;
  CALL(cudaGetDeviceCount(&number)), VALUE(number);
  CALL(cudaGetDeviceCount(nullptr));
  CALL(cudaGetDevice(&number)), VALUE(number);
  CALL(cudaGetDevice(nullptr));
  CALL(cudaRuntimeGetVersion(&number)), VALUE(number == CUDART_VERSION);
  CALL(cudaDriverGetVersion(&number)), VALUE(number / 1000 >= CUDART_VERSION / 1000);
  const cudaDeviceProp wish{};
  CALL(cudaChooseDevice(&number, &wish)), VALUE(number);
  CALL(cudaGetDeviceFlags(&flags)), VALUE(flags);
  CALL(cudaInitDevice(0, 0, 0));
  CALL(cudaInitDevice(99, 0, 0));
  CALL(cudaSetDevice(0));
  CALL(cudaSetDevice(-1));
  CALL(cudaPeekAtLastError());
  CALL(cudaSetDevice(0));
  CALL(cudaGetLastError());
  CALL(cudaPeekAtLastError());
  CALL(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync));
  CALL(cudaGetDeviceFlags(&flags)), VALUE(flags);
  CALL(cudaSetDeviceFlags(cudaDeviceScheduleSpin | cudaDeviceScheduleYield));
  CALL(cudaSetDeviceFlags(0x1000));
  CALL(cudaDeviceCanAccessPeer(&number, 0, 0)), VALUE(number);
  CALL(cudaDeviceCanAccessPeer(&number, 0, 99));
  cudaFuncCache cache;
  CALL(cudaDeviceGetCacheConfig(&cache)), VALUE(cache);
  CALL(cudaDeviceSetCacheConfig(cudaFuncCachePreferL1));
  CALL(cudaDeviceGetCacheConfig(&cache)), VALUE(cache);
  cudaSharedMemConfig banks;
  CALL(cudaDeviceSetSharedMemConfig(cudaSharedMemBankSizeEightByte));
  CALL(cudaDeviceGetSharedMemConfig(&banks)), VALUE(banks);
  CALL(cudaProfilerStart());
  CALL(cudaProfilerStop());
  CALL(cudaDeviceSynchronize());
}

inline void limits() {
  size_t value = 0;
  for (const int limit : {0, 1, 2, 3, 4, 5, 99}) {
    value = 0;
    const cudaError_t status = cudaDeviceGetLimit(&value, static_cast<cudaLimit>(limit));
    std::printf("limit %d -> %s %zu\n", limit, cudaGetErrorName(status), value);
  }
  CALL(cudaDeviceGetLimit(nullptr, cudaLimitStackSize));
  CALL(cudaDeviceSetLimit(cudaLimitStackSize, 2048));
  CALL(cudaDeviceGetLimit(&value, cudaLimitStackSize)), VALUE(value);
  CALL(cudaDeviceSetLimit(cudaLimitStackSize, 1 << 20));
  CALL(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 32 << 20));
  CALL(cudaDeviceGetLimit(&value, cudaLimitMallocHeapSize)), VALUE(value);
  CALL(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 4 << 20));
  CALL(cudaDeviceGetLimit(&value, cudaLimitPrintfFifoSize)), VALUE(value);
  CALL(cudaDeviceSetLimit(static_cast<cudaLimit>(99), 1));
}

inline void error_texts() {
  for (const int code : {0,   1,   2,   3,   4,   9,   12,  13,  17,  21,  35,  46,  52,  98,  100, 101, 209, 214,
                         215, 400, 600, 700, 701, 702, 710, 712, 713, 714, 715, 716, 717, 719, 720, 801, 999, 12345}) {
    const auto status = static_cast<cudaError_t>(code);
    std::printf("error %d -> %s: %s\n", code, cudaGetErrorName(status), cudaGetErrorString(status));
  }
}
