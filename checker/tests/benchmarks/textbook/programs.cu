// The programs that books begin with, as a student would write them.
#include <utility>

#include "problem.hpp"

constexpr int block_size = 256;
constexpr int tile = 16;

__global__ void add(const float* a, const float* b, float* out, int count) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < count) out[index] = a[index] + b[index];
}

__global__ void naive_product(const float* a, const float* b, float* out, int side) {
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= side || column >= side) return;
  float sum = 0;
  for (int k = 0; k < side; ++k) sum += a[row * side + k] * b[k * side + column];
  out[row * side + column] = sum;
}

__global__ void tiled_product(const float* a, const float* b, float* out, int side) {
  __shared__ float a_tile[tile][tile];
  __shared__ float b_tile[tile][tile];
  const int row = blockIdx.y * tile + threadIdx.y;
  const int column = blockIdx.x * tile + threadIdx.x;
  float sum = 0;
  for (int start = 0; start < side; start += tile) {
    a_tile[threadIdx.y][threadIdx.x] = a[row * side + start + threadIdx.x];
    b_tile[threadIdx.y][threadIdx.x] = b[(start + threadIdx.y) * side + column];
    __syncthreads();
    for (int k = 0; k < tile; ++k) sum += a_tile[threadIdx.y][k] * b_tile[k][threadIdx.x];
    __syncthreads();
  }
  out[row * side + column] = sum;
}

__global__ void sum_blocks(const int* values, int* sums, int count) {
  __shared__ int partial[block_size];
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  partial[threadIdx.x] = index < count ? values[index] : 0;
  __syncthreads();
  for (int stride = blockDim.x / 2; stride > 0; stride /= 2) {
    if (threadIdx.x < stride) partial[threadIdx.x] += partial[threadIdx.x + stride];
    __syncthreads();
  }
  if (threadIdx.x == 0) sums[blockIdx.x] = partial[0];
}

__global__ void histogram(const int* samples, int* bins, int count) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < count) atomicAdd(&bins[samples[index]], 1);
}

__global__ void relax(const float* in, float* out, int side) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < 1 || y < 1 || x >= side - 1 || y >= side - 1) return;
  const int at = y * side + x;
  out[at] = 0.2F * (in[at] + in[at - 1] + in[at + 1] + in[at - side] + in[at + side]);
}

template <class Value>
Value* new_on_device(int count) {
  Value* device = nullptr;
  if (cudaMalloc(&device, count * sizeof(Value)) != cudaSuccess) std::exit(1);
  return device;
}

template <class Value>
Value* upload(Value* host, int count) {
  Value* device = new_on_device<Value>(count);
  cudaMemcpy(device, host, count * sizeof(Value), cudaMemcpyHostToDevice);
  std::free(host);
  return device;
}

template <class Value>
Value* download(Value* device, int count) {
  auto* host = static_cast<Value*>(std::malloc(count * sizeof(Value)));
  if (cudaMemcpy(host, device, count * sizeof(Value), cudaMemcpyDeviceToHost) != cudaSuccess) std::exit(1);
  cudaFree(device);
  return host;
}

template <class Value>
void print_result(Value* device, int count) {
  Value* host = download(device, count);
  print_checksum(host, count);
  std::free(host);
}

int blocks_for(int count, int size) {
  return (count + size - 1) / size;
}

void run_add(const Problem& problem) {
  const int count = problem.side;
  float* a = upload(new_input<float>(count, 7), count);
  float* b = upload(new_input<float>(count, 5), count);
  float* out = new_on_device<float>(count);
  for (int repeat = 0; repeat < problem.repeats; ++repeat)
    add<<<blocks_for(count, block_size), block_size>>>(a, b, out, count);
  print_result(out, count);
  cudaFree(a);
  cudaFree(b);
}

void run_product(const Problem& problem) {
  const int side = problem.side;
  float* a = upload(new_input<float>(side * side, 7), side * side);
  float* b = upload(new_input<float>(side * side, 5), side * side);
  float* out = new_on_device<float>(side * side);
  const dim3 grid(blocks_for(side, tile), blocks_for(side, tile));
  (problem.is("naive") ? naive_product : tiled_product)<<<grid, dim3(tile, tile)>>>(a, b, out, side);
  print_result(out, side * side);
  cudaFree(a);
  cudaFree(b);
}

void run_sum(int count) {
  const int blocks = blocks_for(count, block_size);
  int* values = upload(new_input<int>(count, 7), count);
  int* device_sums = new_on_device<int>(blocks);
  sum_blocks<<<blocks, block_size>>>(values, device_sums, count);
  int* sums = download(device_sums, blocks);
  long sum = 0;
  for (int block = 0; block < blocks; ++block) sum += sums[block];
  std::printf("%ld\n", sum);
  std::free(sums);
  cudaFree(values);
}

void run_histogram(int count) {
  int* samples = upload(new_samples(count), count);
  int* bins = new_on_device<int>(bin_count);
  cudaMemset(bins, 0, bin_count * sizeof(int));
  histogram<<<blocks_for(count, block_size), block_size>>>(samples, bins, count);
  print_result(bins, bin_count);
  cudaFree(samples);
}

void run_stencil(const Problem& problem) {
  const int side = problem.side;
  float* in = upload(new_input<float>(side * side, 7), side * side);
  float* out = upload(new_input<float>(side * side, 7), side * side);
  const dim3 grid(blocks_for(side, tile), blocks_for(side, tile));
  for (int step = 0; step < problem.repeats; ++step, std::swap(in, out))
    relax<<<grid, dim3(tile, tile)>>>(in, out, side);
  print_result(in, side * side);
  cudaFree(out);
}

int main(int, char** argv) {
  const Problem problem(argv);
  if (problem.is("add")) run_add(problem);
  if (problem.is("naive") || problem.is("tiled")) run_product(problem);
  if (problem.is("sum")) run_sum(problem.side);
  if (problem.is("histogram")) run_histogram(problem.side);
  if (problem.is("stencil")) run_stencil(problem);
}
