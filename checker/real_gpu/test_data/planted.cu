// One mistake for each kind of report. sanitizer.txt holds what compute-sanitizer said of them on an H100.
#include <cstring>

__global__ void past_the_end(int* values) {
  values[threadIdx.x] = 1;
}

__global__ void misaligned(char* bytes) {
  *reinterpret_cast<int*>(bytes + 1) = 1;
}

__global__ void race(int* values) {
  __shared__ int tile[64];
  tile[threadIdx.x] = threadIdx.x;
  values[0] = tile[63 - threadIdx.x];
}

__global__ void unwritten(int* values) {
  values[1] = values[0];
}

__global__ void wrong_mask() {
  __syncwarp(1);
}

__global__ void past_the_tile(int* values, int index) {
  extern __shared__ int row[];
  values[0] = row[index];
}

int main(int, char** argv) {
  const auto is = [&](const char* name) { return std::strcmp(argv[1], name) == 0; };
  int* values = nullptr;
  cudaMalloc(&values, 64);
  if (is("past_the_end")) past_the_end<<<1, 18>>>(values);
  if (is("null")) past_the_end<<<1, 1>>>(nullptr);
  if (is("misaligned")) misaligned<<<1, 1>>>(reinterpret_cast<char*>(values));
  if (is("race")) race<<<1, 64>>>(values);
  if (is("unwritten")) unwritten<<<1, 1>>>(values);
  if (is("wrong_mask")) wrong_mask<<<1, 2>>>();
  if (is("past_the_tile")) past_the_tile<<<1, 1, 16>>>(values, 4096);
  if (is("freed")) cudaFree(values), past_the_end<<<1, 1>>>(values), values = nullptr;
  cudaDeviceSynchronize();
  if (!is("leak")) cudaFree(values);
}
