#include "workload.hpp"

__global__ void saxpy(const float* a, const float* b, float* out, int count) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < count) out[index] = 2 * a[index] + b[index];
}

__global__ void matmul(const float* a, const float* b, float* out, int side) {
  __shared__ float left[tile][tile], right[tile][tile];
  const int x = threadIdx.x, y = threadIdx.y, column = blockIdx.x * tile + x, row = blockIdx.y * tile + y;
  float sum = 0;
  for (int start = 0; start < side; start += tile) {
    left[y][x] = a[row * side + start + x];
    right[y][x] = b[(start + y) * side + column];
    __syncthreads();
    for (int k = 0; k < tile; ++k) sum += left[y][k] * right[k][x];
    __syncthreads();
  }
  out[row * side + column] = sum;
}

__global__ void transpose(const float* a, float* out, int side) {
  const int column = blockIdx.x * tile + threadIdx.x, row = blockIdx.y * tile + threadIdx.y;
  out[column * side + row] = a[row * side + column];
}

int main(int, char** argv) {
  const Workload work(argv);
  float *a, *b, *out;
  for (float** buffer : {&a, &b, &out}) cudaMalloc(buffer, work.bytes);
  cudaMemcpy(a, work.a, work.bytes, cudaMemcpyHostToDevice);
  if (!work.is("transpose")) cudaMemcpy(b, work.b, work.bytes, cudaMemcpyHostToDevice);
  const dim3 grid(work.side / tile, work.side / tile), block(tile, tile);
  if (work.is("saxpy")) saxpy<<<(work.count + 255) / 256, 256>>>(a, b, out, work.count);
  if (work.is("matmul")) matmul<<<grid, block>>>(a, b, out, work.side);
  if (work.is("transpose")) transpose<<<grid, block>>>(a, out, work.side);
  cudaMemcpy(work.out, out, work.bytes, cudaMemcpyDeviceToHost);
  for (float* buffer : {a, b, out}) cudaFree(buffer);
  work.print_checksum();
}
