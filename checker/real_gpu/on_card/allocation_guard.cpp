// Stands between a program and NVIDIA's allocators; the linker reads their names from wrapped_calls.txt. It fails the
// allocation that a case wants to fail, and ends a program before its managed memory outgrows the card, which can hang
// it.
#include <cuda_runtime_api.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <mutex>

#include "real_gpu/on_card/conventions.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker's names.
extern "C" {
decltype(cudaMalloc) __real_cudaMalloc;
decltype(cudaMallocPitch) __real_cudaMallocPitch;
decltype(cudaMalloc3D) __real_cudaMalloc3D;
decltype(cudaMallocHost) __real_cudaMallocHost;
decltype(cudaHostAlloc) __real_cudaHostAlloc;
decltype(cudaHostRegister) __real_cudaHostRegister;
decltype(cudaMallocAsync) __real_cudaMallocAsync, __real_cudaMallocAsync_ptsz;
decltype(cudaMallocManaged) __real_cudaMallocManaged;
decltype(cudaFree) __real_cudaFree;
void __real___cudaRegisterManagedVar(void**, void**, char*, const char*, int, size_t, int, int);
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace memlings::on_card {
namespace {

std::atomic<int> allocations_until_failure = 0;
std::atomic<size_t> managed_bytes = 0;
std::mutex managed_blocks_mutex;

/// Never destroyed, since the program's own destructors still free memory.
std::map<void*, size_t>& managed_blocks() {
  static auto* const blocks = new std::map<void*, size_t>;
  return *blocks;
}

void stop_unless_it_fits(size_t free_bytes) {
  if (managed_bytes <= free_bytes) return;
  std::fprintf(stderr, "%s\n", oversubscribed_message);
  std::fflush(nullptr);
  std::_Exit(oversubscribed_status);
}

/// Managed pages that lie on the card already count twice, which errs on the safe side.
void check_managed_memory() {
  size_t free_bytes = 0;
  size_t total_bytes = 0;
  if (managed_bytes > 0 && cudaMemGetInfo(&free_bytes, &total_bytes) == cudaSuccess) stop_unless_it_fits(free_bytes);
}

template <typename Allocate>
cudaError_t guarded(void** result, Allocate allocate) {
  if (allocations_until_failure > 0 && --allocations_until_failure == 0) {
    // A real failure also leaves its trace for `cudaGetLastError`.
    void* unused = nullptr;
    return __real_cudaMalloc(result != nullptr ? result : &unused, size_t{1} << 60);
  }
  const cudaError_t status = allocate();
  check_managed_memory();
  return status;
}

cudaError_t allocate_managed(void** block, size_t size, unsigned flags) {
  managed_bytes += size;
  check_managed_memory();
  const cudaError_t status = __real_cudaMallocManaged(block, size, flags);
  const std::lock_guard lock(managed_blocks_mutex);
  if (status == cudaSuccess) {
    managed_blocks()[*block] = size;
  } else {
    managed_bytes -= size;
  }
  return status;
}

}  // namespace

void fail_allocation(int nth) {
  allocations_until_failure = nth;
}

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker's names.
extern "C" {

cudaError_t __wrap_cudaMalloc(void** block, size_t size) {
  return guarded(block, [&] { return __real_cudaMalloc(block, size); });
}

cudaError_t __wrap_cudaMallocPitch(void** block, size_t* pitch, size_t width, size_t height) {
  return guarded(block, [&] { return __real_cudaMallocPitch(block, pitch, width, height); });
}

cudaError_t __wrap_cudaMalloc3D(cudaPitchedPtr* volume, cudaExtent extent) {
  return guarded(volume != nullptr ? &volume->ptr : nullptr, [&] { return __real_cudaMalloc3D(volume, extent); });
}

cudaError_t __wrap_cudaMallocHost(void** block, size_t size) {
  return guarded(block, [&] { return __real_cudaMallocHost(block, size); });
}

cudaError_t __wrap_cudaHostAlloc(void** block, size_t size, unsigned flags) {
  return guarded(block, [&] { return __real_cudaHostAlloc(block, size, flags); });
}

cudaError_t __wrap_cudaHostRegister(void* block, size_t size, unsigned flags) {
  return guarded(nullptr, [&] { return __real_cudaHostRegister(block, size, flags); });
}

cudaError_t __wrap_cudaMallocAsync(void** block, size_t size, cudaStream_t stream) {
  return guarded(block, [&] { return __real_cudaMallocAsync(block, size, stream); });
}

cudaError_t __wrap_cudaMallocAsync_ptsz(void** block, size_t size, cudaStream_t stream) {
  return guarded(block, [&] { return __real_cudaMallocAsync_ptsz(block, size, stream); });
}

cudaError_t __wrap_cudaMallocManaged(void** block, size_t size, unsigned flags) {
  return guarded(block, [&] { return allocate_managed(block, size, flags); });
}

cudaError_t __wrap_cudaFree(void* block) {
  if (managed_bytes > 0) {
    const std::lock_guard lock(managed_blocks_mutex);
    if (const auto entry = managed_blocks().extract(block)) managed_bytes -= entry.mapped();
  }
  return __real_cudaFree(block);
}

/// Called before `main`, when the runtime cannot be asked yet.
void __wrap___cudaRegisterManagedVar(void** module, void** pointer, char* address, const char* name, int is_extern,
                                     size_t size, int is_constant, int is_global) {
  managed_bytes += size;
  if (const char* const free_bytes = std::getenv(free_bytes_variable)) {
    stop_unless_it_fits(std::strtoull(free_bytes, nullptr, 10));
  }
  __real___cudaRegisterManagedVar(module, pointer, address, name, is_extern, size, is_constant, is_global);
}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

}  // namespace memlings::on_card
