// Allocating, copying and filling. `../../programs/test_data/hardware` has the commonest mistakes.
#pragma once
#include <cstdint>
#include <initializer_list>

#include "../groups.cuh"

constexpr cudaMemcpyKind up = cudaMemcpyHostToDevice, down = cudaMemcpyDeviceToHost;

inline void print_bytes(const char* label, const void* device_bytes, size_t count) {
  unsigned char bytes[64] = {};
  cudaMemcpy(bytes, device_bytes, count, cudaMemcpyDefault);
  std::printf("%s ->", label);
  for (size_t i = 0; i < count; ++i) std::printf(" %02x", bytes[i]);
  std::puts("");
}

inline void print_pointer(const char* label, const void* pointer) {
  cudaPointerAttributes found{};
  const cudaError_t status = cudaPointerGetAttributes(&found, pointer);
  const auto relation = [&](const void* other) {
    return other == nullptr ? "null" : other == pointer ? "same" : "other";
  };
  std::printf("attributes of %s -> %s type %d, device %d, device pointer %s, host pointer %s\n", label,
              cudaGetErrorName(status), found.type, found.device, relation(found.devicePointer),
              relation(found.hostPointer));
}

#define BYTES(pointer, count) print_bytes(#pointer, pointer, count)
#define POINTER(pointer) print_pointer(#pointer, pointer)

alignas(4096) inline unsigned char host[8192];

inline void count_up() {
  for (size_t i = 0; i < sizeof host; ++i) host[i] = static_cast<unsigned char>(i);
}

inline void allocations() {
  char* block = nullptr;
  size_t pitch = 7, free_bytes = 0, total_bytes = 0;
  CALL(cudaMemGetInfo(&free_bytes, &total_bytes)), VALUE(total_bytes), VALUE(free_bytes < total_bytes);
  CALL(cudaMemGetInfo(nullptr, nullptr));
  CALL(cudaMalloc(&block, 1000)), VALUE(reinterpret_cast<uintptr_t>(block) % 512);
  POINTER(block), POINTER(block + 999), POINTER(host), POINTER(nullptr);
  CALL(cudaPointerGetAttributes(nullptr, block));
  CALL(cudaFree(block)), POINTER(block);
  for (const size_t width : {1, 404, 512, 1025, 16384, 100001}) {
    const cudaError_t status = cudaMallocPitch(&block, &pitch, width, 3);
    std::printf("pitch for %zu bytes -> %s %zu\n", width, cudaGetErrorName(status), pitch);
    cudaFree(block);
  }
  CALL(cudaMallocPitch(&block, &pitch, 0, 3)), VALUE(block == nullptr), VALUE(pitch);
  CALL(cudaMallocPitch(&block, &pitch, 100, 0)), VALUE(block == nullptr), VALUE(pitch);
  CALL(cudaMallocPitch(&block, nullptr, 100, 3));
  CALL(cudaMallocPitch(&block, &pitch, 1 << 20, 1 << 20));
  cudaPitchedPtr volume{};
  CALL(cudaMalloc3D(&volume, make_cudaExtent(600, 2, 0))), VALUE(volume.ptr == nullptr), VALUE(volume.pitch);
  CALL(cudaMalloc3D(&volume, make_cudaExtent(600, 2, 2))), VALUE(volume.pitch), VALUE(volume.xsize);
  CALL(cudaFree(volume.ptr));
  CALL(cudaMalloc3D(nullptr, make_cudaExtent(1, 1, 1)));
}

inline void pinned() {
  char *block = nullptr, *device = nullptr;
  void* alias = nullptr;
  unsigned flags = 0;
  cudaMalloc(&device, 64);
  CALL(cudaMallocHost(&block, 0)), VALUE(block == nullptr);
  CALL(cudaMallocHost(static_cast<void**>(nullptr), 4));
  for (unsigned asked = 0; asked < 8; ++asked) {
    cudaHostAlloc(&block, 100, asked);
    cudaHostGetFlags(&flags, block);
    std::printf("flags of cudaHostAlloc with %u -> %u\n", asked, flags);
    cudaFreeHost(block);
  }
  CALL(cudaMallocHost(&block, 100)), VALUE(reinterpret_cast<uintptr_t>(block) % 512), POINTER(block + 50);
  CALL(cudaHostGetDevicePointer(&alias, block + 50, 0)), VALUE(alias == block + 50);
  CALL(cudaHostGetDevicePointer(&alias, block, 1));
  CALL(cudaHostGetDevicePointer(&alias, device, 0));
  CALL(cudaHostGetFlags(&flags, host));
  CALL(cudaHostGetFlags(&flags, device));
  CALL(cudaMemset(block, 5, 100)), cudaDeviceSynchronize(), VALUE(block[99]);
  CALL(cudaMemcpy(device, block + 90, 64, up));
  CALL(cudaMemcpy(block, host, 4, up));
  CALL(cudaMemcpy(host, block, 4, down));
  CALL(cudaMemcpy(block, device, 4, up));
  CALL(cudaMemcpy(device, block, 4, down));
  CALL(cudaMemcpy(device, block, 4, cudaMemcpyDeviceToDevice));
  CALL(cudaHostUnregister(block));
  CALL(cudaFreeHost(block + 1));
  CALL(cudaFreeHost(block));
  CALL(cudaHostRegister(nullptr, 64, 0));
  CALL(cudaHostRegister(host, 0, 0));
  CALL(cudaHostRegister(host, 64, 0x100));
  CALL(cudaHostRegister(device, 64, 0));
  CALL(cudaHostRegister(host + 100, 1000, cudaHostRegisterPortable)), POINTER(host + 100), POINTER(host + 4096);
  CALL(cudaHostGetFlags(&flags, host + 100)), VALUE(flags);
  CALL(cudaHostRegister(host + 600, 1000, 0));
  CALL(cudaHostRegister(host + 2000, 100, 0));
  CALL(cudaHostUnregister(host + 101));
  CALL(cudaHostUnregister(host + 100));
  CALL(cudaHostUnregister(nullptr));
  CALL(cudaHostUnregister(device));
}

inline void pools() {
  cudaMemPool_t pool = nullptr, current = nullptr, own = nullptr;
  char* block = nullptr;
  std::uint64_t bytes = 7;
  int is_on = 7;
  CALL(cudaDeviceGetDefaultMemPool(&pool, 99));
  CALL(cudaDeviceGetDefaultMemPool(&pool, 0));
  CALL(cudaDeviceGetMemPool(&current, 0)), VALUE(current == pool);
  CALL(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &bytes)), VALUE(bytes);
  CALL(cudaMemPoolGetAttribute(pool, cudaMemPoolReuseAllowOpportunistic, &is_on)), VALUE(is_on);
  bytes = 1 << 20;
  CALL(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &bytes));
  CALL(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &bytes)), VALUE(bytes);
  CALL(cudaMallocAsync(&block, 0, nullptr)), VALUE(block == nullptr);
  CALL(cudaMallocAsync(&block, 1000, nullptr)), POINTER(block);
  CALL(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &bytes)), VALUE(bytes);
  CALL(cudaFreeAsync(block, nullptr));
  CALL(cudaFreeAsync(nullptr, nullptr));
  CALL(cudaFreeAsync(host, nullptr));
  CALL(cudaMallocAsync(&block, 64, nullptr)), CALL(cudaFree(block));
  CALL(cudaMalloc(&block, 64)), CALL(cudaFreeAsync(block, nullptr));
  CALL(cudaStreamSynchronize(nullptr));
  CALL(cudaMemPoolTrimTo(pool, 0));
  cudaMemPoolProps wish{};
  CALL(cudaMemPoolCreate(&own, &wish));
  wish.allocType = cudaMemAllocationTypePinned;
  wish.location.type = cudaMemLocationTypeDevice;
  CALL(cudaMemPoolCreate(&own, &wish)), VALUE(own == pool);
  CALL(cudaMemPoolGetAttribute(own, cudaMemPoolAttrReleaseThreshold, &bytes)), VALUE(bytes);
  CALL(cudaMallocFromPoolAsync(&block, 64, own, nullptr)), CALL(cudaFreeAsync(block, nullptr));
  CALL(cudaDeviceSetMemPool(0, own));
  CALL(cudaDeviceGetMemPool(&current, 0)), VALUE(current == own);
  CALL(cudaDeviceSynchronize());
  CALL(cudaMemPoolDestroy(own));
  CALL(cudaDeviceGetMemPool(&current, 0)), VALUE(current == pool);
  CALL(cudaMemPoolDestroy(pool));
}

inline void lines() {
  count_up();
  char *first = nullptr, *second = nullptr;
  cudaMalloc(&first, 100), cudaMalloc(&second, 100);
  CALL(cudaMemsetAsync(first, -2, 100, nullptr));
  CALL(cudaMemcpyAsync(first + 3, host + 1, 5, up, nullptr)), BYTES(first, 10);
  CALL(cudaMemcpy(second, first + 2, 9, cudaMemcpyDeviceToDevice)), BYTES(second, 9);
  CALL(cudaMemcpy(host, host + 8, 2, cudaMemcpyHostToHost)), VALUE(host[1]);
  CALL(cudaMemcpy(first, host, 4, cudaMemcpyHostToHost));
  CALL(cudaMemcpy(host, first, 4, cudaMemcpyHostToHost));
  CALL(cudaMemcpy(first, first, 4, cudaMemcpyDeviceToDevice));
  CALL(cudaMemcpy(first, second + 1, 100, cudaMemcpyDeviceToDevice));
  CALL(cudaMemcpy(first + 100, host, 0, up));
  CALL(cudaMemcpyAsync(first, host, 101, up, nullptr));
  CALL(cudaMemcpyAsync(host, first, 4, up, nullptr));
  CALL(cudaMemset(nullptr, 0, 0));
  CALL(cudaMemset(nullptr, 0, 4));
  CALL(cudaMemsetAsync(first + 1, 0, 100, nullptr));
  CALL(cudaFree(second));
  CALL(cudaMemcpy(second, host, 4, up));
  CALL(cudaMemset(second, 0, 4));
}

inline void planes() {
  count_up();
  char* image = nullptr;
  size_t pitch = 0;
  cudaMallocPitch(&image, &pitch, 10, 3);
  CALL(cudaMemset2D(image, pitch, 0xaa, 10, 3));
  CALL(cudaMemset2DAsync(image + 1, pitch, 0xbb, 2, 2, nullptr)), BYTES(image + pitch, 5), BYTES(image + 2 * pitch, 5);
  CALL(cudaMemcpy2DAsync(image + 2, pitch, host, 7, 4, 3, up, nullptr)), BYTES(image + 2 * pitch, 10);
  CALL(cudaMemcpy2D(host, 6, image, pitch, 5, 3, down)), BYTES(host, 18);
  CALL(cudaMemcpy2D(image, pitch, host, 0, 10, 1, up));
  CALL(cudaMemcpy2D(image, pitch, host, 5, 10, 1, up));
  CALL(cudaMemcpy2D(image, pitch, host, 0, 10, 2, up));
  CALL(cudaMemcpy2D(image, pitch, host, 5, 10, 0, up));
  CALL(cudaMemcpy2D(image, pitch, host, 10, 10, 3, down));
  CALL(cudaMemcpy2D(image, size_t{1} << 31, host, 10, 10, 2, up));
  CALL(cudaMemcpy2D(nullptr, pitch, host, 10, 10, 3, up));
  CALL(cudaMemset2D(image, 5, 0, 10, 1));
  CALL(cudaMemset2D(image, 5, 0, 10, 2));
  CALL(cudaMemset2D(image, pitch, 0, 10, 4));
  CALL(cudaMemset2D(image, pitch, 0, 0, 4));
}

inline void volumes() {
  count_up();
  const cudaExtent extent = make_cudaExtent(4, 3, 2);
  cudaPitchedPtr volume{};
  cudaMalloc3D(&volume, extent);
  const char* const last_row = static_cast<char*>(volume.ptr) + 5 * volume.pitch;
  CALL(cudaMemset3D(volume, 1, extent));
  CALL(cudaMemset3DAsync(volume, 2, make_cudaExtent(2, 3, 2), nullptr)), BYTES(last_row, 4);
  CALL(cudaMemset3D(volume, 1, make_cudaExtent(4, 3, 3)));
  CALL(cudaMemset3D(volume, 1, make_cudaExtent(4, 4, 2)));
  CALL(cudaMemset3D(volume, 1, make_cudaExtent(513, 3, 2)));
  cudaMemcpy3DParms whole{};
  whole.srcPtr = make_cudaPitchedPtr(host, 4, 4, 3);
  whole.dstPtr = volume;
  whole.extent = extent;
  whole.kind = up;
  CALL(cudaMemcpy3D(&whole)), BYTES(last_row, 4);
  cudaMemcpy3DParms corner = whole, shifted = whole, too_deep = whole, too_tall = whole, too_wide = whole,
                    empty = whole, backwards = whole;
  corner.extent = make_cudaExtent(2, 1, 1), corner.dstPos = make_cudaPos(1, 2, 1),
  corner.srcPos = make_cudaPos(2, 1, 0);
  CALL(cudaMemcpy3DAsync(&corner, nullptr)), BYTES(last_row, 4);
  shifted.srcPos.x = 1, CALL(cudaMemcpy3D(&shifted));
  too_deep.extent.depth = 3, CALL(cudaMemcpy3D(&too_deep));
  too_tall.extent.height = 4, CALL(cudaMemcpy3D(&too_tall));
  too_wide.extent.width = 5, CALL(cudaMemcpy3D(&too_wide));
  empty.extent.depth = 0, CALL(cudaMemcpy3D(&empty));
  backwards.kind = down, CALL(cudaMemcpy3D(&backwards));
  CALL(cudaMemcpy3D(nullptr));
}

__constant__ unsigned char weights[6] = {9, 8, 7};
__device__ int counter = 41;

inline void symbols() {
  count_up();
  void* address = nullptr;
  size_t size = 0;
  CALL(cudaGetSymbolSize(&size, weights)), VALUE(size);
  CALL(cudaGetSymbolSize(&size, host));
  CALL(cudaGetSymbolAddress(&address, host));
  CALL(cudaGetSymbolAddress(&address, weights)), BYTES(address, 6), POINTER(address);
  CALL(cudaMemcpyToSymbolAsync(weights, host + 1, 2, 4, up, nullptr)), BYTES(address, 6);
  CALL(cudaMemcpyFromSymbolAsync(host, weights, 2, 1, down, nullptr)), cudaDeviceSynchronize(), VALUE(host[1]);
  CALL(cudaMemcpyFromSymbol(host, counter, 4)), VALUE(host[0]);
  CALL(cudaMemcpyFromSymbol(host, counter, 5));
  CALL(cudaMemcpyFromSymbol(host, counter, 4, 0, up));
  CALL(cudaMemcpyFromSymbol(nullptr, counter, 4));
  CALL(cudaMemcpyToSymbol(counter, host, 4, 0, down));
  CALL(cudaMemcpyToSymbol(counter, host, 4, 0, cudaMemcpyDefault));
  CALL(cudaMemcpyToSymbol(counter, host, 0, 8));
  CALL(cudaMemcpyToSymbol(counter, address, 4, 0, cudaMemcpyDeviceToDevice));
  CALL(cudaMemcpyToSymbol(static_cast<const void*>(address), host, 4));
  CALL(cudaMemset(address, 3, 6)), BYTES(address, 6);
  CALL(cudaFree(address));
}
