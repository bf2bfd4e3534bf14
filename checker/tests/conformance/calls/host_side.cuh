// Copies and pools in host memory, a host function that waits, and a pool's memory after a reset.
#pragma once
#include <unistd.h>

#include <atomic>
#include <thread>

#include "../groups.cuh"

inline std::atomic<bool> may_go_on{false};
inline std::thread::id functions_thread;

inline void CUDART_CB wait_for_the_caller(void* value) {
  // It gives up after ten seconds, so that no card is kept waiting.
  for (int round = 0; round < 10'000 && !may_go_on; ++round) usleep(1000);
  functions_thread = std::this_thread::get_id();
  *static_cast<int*>(value) = may_go_on ? 3 : -1;
}

inline void CUDART_CB set_late(void* value) {
  usleep(50'000);
  *static_cast<int*>(value) = 8;
}

inline void host_side() {
  int* pinned = nullptr;
  int* block = nullptr;
  int value = 0;
  cudaStream_t stream = nullptr;
  cudaMallocHost(&pinned, 2 * sizeof(int));
  cudaStreamCreate(&stream);
  pinned[0] = pinned[1] = 0;

  CALL(cudaLaunchHostFunc(stream, wait_for_the_caller, pinned));
  CALL(cudaStreamQuery(stream));
  may_go_on = true;
  CALL(cudaStreamSynchronize(stream)), VALUE(pinned[0]), VALUE(functions_thread == std::this_thread::get_id());

  CALL(cudaLaunchHostFunc(stream, set_late, pinned));
  CALL(cudaMemcpyAsync(pinned + 1, pinned, sizeof(int), cudaMemcpyHostToHost, stream)), VALUE(pinned[1]);
  CALL(cudaStreamSynchronize(stream));

  alignas(4096) static int page[1024];
  int* on_device = nullptr;
  CALL(cudaHostRegister(page, sizeof page, cudaHostRegisterMapped));
  CALL(cudaHostGetDevicePointer(&on_device, page + 8, 0)), VALUE(on_device == page + 8);
  CALL(cudaHostUnregister(page));

  cudaMemPool_t pool = nullptr;
  cudaMemPoolProps wish{};
  wish.allocType = cudaMemAllocationTypePinned;
  CALL(cudaMemPoolCreate(&pool, &wish));
  wish.location.type = static_cast<cudaMemLocationType>(3);  // A NUMA node of the host, which CUDA 12 has too.
  CALL(cudaMemPoolCreate(&pool, &wish));
  CALL(cudaMallocFromPoolAsync(&block, sizeof(int), pool, stream));
  CALL(cudaStreamSynchronize(stream));
  cudaPointerAttributes attributes{};
  CALL(cudaPointerGetAttributes(&attributes, block)), VALUE(attributes.type), VALUE(attributes.hostPointer == block);
  if (attributes.type == cudaMemoryTypeHost) *block = 5, VALUE(*block);
  CALL(cudaFreeAsync(block, stream));
  CALL(cudaStreamSynchronize(stream));
  CALL(cudaMemPoolDestroy(pool));

  CALL(cudaMallocAsync(&block, sizeof(int), stream));
  CALL(cudaMemsetAsync(block, 1, sizeof(int), stream));
  CALL(cudaStreamSynchronize(stream));
  CALL(cudaDeviceReset());
  CALL(cudaMemcpy(&value, block, sizeof value, cudaMemcpyDeviceToHost)), VALUE(value);
  CALL(cudaFree(block));
}
