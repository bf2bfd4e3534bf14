/// @file
/// For editors only: what nvcc declares by itself, so that clangd understands an exercise with any toolkit.
/// `compile_commands.json` names it. No program includes it.
#pragma once
#pragma clang system_header

// The toolkit's headers are read as a host compiler would read them, but with the attributes that clang needs.
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __attribute__((device))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))

// Kernels have `printf`, `malloc`, `memcpy` and the like too. In clangd 14 a twin for the device would hide the host's.
#pragma clang force_cuda_host_device begin
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#pragma clang force_cuda_host_device end

// The device's twins of the maths functions. They come first, so that namespace `std` takes them in too.
__device__ float fmaf(float first, float second, float addend);

// clang-format off
#define MEMLINGS_UNARY(name) __device__ double name(double value); __device__ float name##f(float value);
#define MEMLINGS_BINARY(name) __device__ double name(double, double); __device__ float name##f(float, float);
MEMLINGS_UNARY(sqrt) MEMLINGS_UNARY(rsqrt) MEMLINGS_UNARY(cbrt) MEMLINGS_UNARY(fabs) MEMLINGS_UNARY(floor)
MEMLINGS_UNARY(ceil) MEMLINGS_UNARY(round) MEMLINGS_UNARY(rint) MEMLINGS_UNARY(trunc) MEMLINGS_UNARY(exp)
MEMLINGS_UNARY(exp2) MEMLINGS_UNARY(log) MEMLINGS_UNARY(log2) MEMLINGS_UNARY(log10) MEMLINGS_UNARY(sin)
MEMLINGS_UNARY(cos) MEMLINGS_UNARY(tan) MEMLINGS_UNARY(asin) MEMLINGS_UNARY(acos) MEMLINGS_UNARY(atan)
MEMLINGS_UNARY(tanh) MEMLINGS_BINARY(pow) MEMLINGS_BINARY(fmin) MEMLINGS_BINARY(fmax) MEMLINGS_BINARY(fmod)
MEMLINGS_BINARY(atan2) MEMLINGS_BINARY(hypot) MEMLINGS_BINARY(copysign)
#undef MEMLINGS_UNARY
#undef MEMLINGS_BINARY

#include <cuda_runtime.h>
#include <math.h>

template <typename Kernel>
cudaError_t cudaFuncSetAttribute(Kernel* kernel, cudaFuncAttribute attribute, int value);
// clang-format on

// What `<<<...>>>` calls; clang picks one by the toolkit that it assumes.
extern "C" unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared = 0, cudaStream_t stream = 0);
extern "C" unsigned cudaConfigureCall(dim3 grid, dim3 block, size_t shared = 0, cudaStream_t stream = 0);

extern __device__ const uint3 threadIdx;  ///< This thread's place in its block.
extern __device__ const uint3 blockIdx;   ///< This block's place in the grid.
extern __device__ const dim3 blockDim;    ///< The threads in a block.
extern __device__ const dim3 gridDim;     ///< The blocks in the grid.
constexpr int warpSize = 32;

__device__ void __syncthreads();
__device__ void __syncwarp(unsigned mask = 0xFFFFFFFF);
__device__ void __threadfence();
__device__ void __threadfence_block();
__device__ void __threadfence_system();
__device__ unsigned __activemask();
__device__ unsigned __ballot_sync(unsigned mask, int predicate);
__device__ int __all_sync(unsigned mask, int predicate);
__device__ int __any_sync(unsigned mask, int predicate);
__device__ int __popc(unsigned bits);
__device__ long long clock64();

template <typename T>
__device__ T __ldg(const T* address);
template <typename T, typename Expected, typename Desired>
__device__ T atomicCAS(T* address, Expected expected, Desired desired);
template <typename First, typename Second>
__host__ __device__ auto min(First first, Second second) -> decltype(first + second);
template <typename First, typename Second>
__host__ __device__ auto max(First first, Second second) -> decltype(first + second);

#define MEMLINGS_ATOMIC(name)           \
  template <typename T, typename Value> \
  __device__ T name(T* address, Value value)
MEMLINGS_ATOMIC(atomicAdd);
MEMLINGS_ATOMIC(atomicSub);
MEMLINGS_ATOMIC(atomicExch);
MEMLINGS_ATOMIC(atomicMin);
MEMLINGS_ATOMIC(atomicMax);
MEMLINGS_ATOMIC(atomicInc);
MEMLINGS_ATOMIC(atomicDec);
MEMLINGS_ATOMIC(atomicAnd);
MEMLINGS_ATOMIC(atomicOr);
MEMLINGS_ATOMIC(atomicXor);
#undef MEMLINGS_ATOMIC

#define MEMLINGS_SHUFFLE(name) \
  template <typename T>        \
  __device__ T name(unsigned mask, T value, int lane, int width = warpSize)
MEMLINGS_SHUFFLE(__shfl_sync);
MEMLINGS_SHUFFLE(__shfl_up_sync);
MEMLINGS_SHUFFLE(__shfl_down_sync);
MEMLINGS_SHUFFLE(__shfl_xor_sync);
#undef MEMLINGS_SHUFFLE
