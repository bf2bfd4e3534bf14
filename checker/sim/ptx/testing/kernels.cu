// Kernels for compiled_test.cpp, which runs them optimised and as built with -G.
#include <cuda_fp16.h>

#include <cassert>
#include <cstdio>

#include "shapes.hpp"

__global__ void saxpy(float* y, const float* x, float a, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) y[i] = a * x[i] + y[i];
}

template <int side>
__global__ void multiply_tiled(float* c, const float* a, const float* b, int size) {
  __shared__ float a_tile[side][side], b_tile[side][side];
  const int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * side + y, column = blockIdx.x * side + x;
  float sum = 0;
  for (int start = 0; start < size; start += side) {
    a_tile[y][x] = a[row * size + start + x];
    b_tile[y][x] = b[(start + y) * size + column];
    __syncthreads();
    for (int k = 0; k < side; ++k) sum += a_tile[y][k] * b_tile[k][x];
    __syncthreads();
  }
  c[row * size + column] = sum;
}
template __global__ void multiply_tiled<16>(float*, const float*, const float*, int);

__global__ void sum_in_lock_step(int* total) {
  extern __shared__ int sums[];
  volatile int* shared = sums;
  shared[threadIdx.x] = threadIdx.x;
  __syncthreads();
  if (threadIdx.x >= 32) return;
  for (int stride = 32; stride > 0; stride /= 2) shared[threadIdx.x] += shared[threadIdx.x + stride];
  if (threadIdx.x == 0) *total = shared[0];
}

__global__ void sum_by_shuffles(int* total) {
  int sum = threadIdx.x;
  for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_down_sync(~0U, sum, distance);
  if (threadIdx.x % 32 == 0) atomicAdd(total, sum);
}

__global__ void count_under_lock(int* lock, volatile int* count) {
  while (atomicCAS(lock, 0, 1) != 0) continue;
  *count = *count + 1;
  __threadfence();
  atomicExch(lock, 0);
}

__global__ void wait_for_all_blocks(int* arrived, int* seen) {
  if (threadIdx.x == 0) {
    atomicAdd(arrived, 1);
    while (*static_cast<volatile int*>(arrived) < gridDim.x) continue;
  }
  __syncthreads();
  seen[blockIdx.x] = *arrived;
}

__global__ void wait_for_clock(long long* waited) {
  const long long start = clock64();
  while (clock64() - start < 100000) continue;
  *waited = clock64() - start;
}

__global__ void collatz(int* steps) {
  int count = 0;
  for (unsigned n = threadIdx.x + 1; n != 1; ++count) {
    if (n % 2 == 0) {
      n /= 2;
      continue;
    }
    n = 3 * n + 1;
  }
  steps[threadIdx.x] = count;
}

__device__ int fibonacci(int n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

__global__ void recurse(int* out) {
  out[threadIdx.x] = fibonacci(threadIdx.x % 11);
}

struct Shape {
  __device__ virtual ~Shape() {}
  __device__ virtual int area() const = 0;
};

struct Square : Shape {
  __device__ explicit Square(int length) : side(length) {}
  __device__ int area() const override { return side * side; }
  int side;
};

struct Strip : Shape {
  __device__ explicit Strip(int length) : side(length) {}
  __device__ int area() const override { return -side; }
  int side;
};

__device__ __noinline__ Shape* make_shape(int side) {
  return side % 2 == 0 ? static_cast<Shape*>(new Square(side)) : new Strip(side);
}

__global__ void call_virtually(int* areas) {
  const Shape* shape = make_shape(threadIdx.x);
  areas[threadIdx.x] = shape->area();
  delete shape;
}

__device__ __noinline__ Padded advance(Padded padded, Table table, int index) {
  padded.tag += 1;
  padded.value += table.entries[index];
  return padded;
}

__global__ void pass_structs(Padded* out, const Padded* in, Table table) {
  out[threadIdx.x] = advance(in[threadIdx.x], table, threadIdx.x % 5);
  out[threadIdx.x].value += table.entries[(threadIdx.x + 1) % 5];
}

__global__ void fill_padded(Padded* out) {
  out[threadIdx.x].tag = threadIdx.x;
  out[threadIdx.x].value = 0.5;
}

__constant__ int weights[4] = {1, 10, 100};
__device__ const char* const words[] = {"zero", "one"};

__global__ void print_things(const char* text) {
  printf("%s %-4s|%5.2f %c %lld %x %d%%\n", text, words[threadIdx.x], 1.5f * threadIdx.x, 'a' + threadIdx.x, -1LL << 40,
         255U, weights[threadIdx.x + 2]);
}

__global__ void insist(int wanted) {
  assert(threadIdx.x != wanted);
}

__global__ void add_to_unwritten(int* counts, int* lines) {
  *lines = __LINE__ + 1;
  counts[threadIdx.x] += 1;
  atomicAdd(lines + 1, 1);
}

__global__ void index_local_array(int* out, int filled, int index) {
  int values[8];
  for (int i = 0; i < filled; ++i) values[i] = i * i;
  out[threadIdx.x] = values[index] + 1;
}

__global__ void evaluate_maths(double* out, double x) {
  const float y = x;
  const double results[] = {sin(x),        cos(x * 1e12), exp(x),    log(x),         pow(x, 2.5), atan(x),
                            cbrt(x),       erf(x),        sinf(y),   cosf(y * 1e9f), expf(y),     logf(y),
                            powf(y, 2.5f), tanhf(y),      rsqrtf(y), fmodf(100, y)};
  for (int i = 0; i < 16; ++i) out[i] = results[i];
}

__global__ void compute_with_halves(float* out, float x) {
  const __half2 pair = __hfma2(__floats2half2_rn(x, -x), __float2half2_rn(2), __float2half2_rn(0.25f));
  out[0] = __low2float(pair);
  out[1] = __high2float(pair);
  out[2] = __hlt(__high2half(pair), __low2half(pair));
  out[3] = __half2float(__hdiv(__float2half(x), __float2half(4)));
}
