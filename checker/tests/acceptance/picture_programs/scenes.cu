// One program for all pictures, so that it is compiled once. Its argument chooses the scene.
#include <cstdio>
#include <cstdlib>
#include <cstring>

struct Track {
  float* samples;
  int sample_count;
};

__global__ void fill(float* values) {
  values[threadIdx.x] = 1.0f;
}

__global__ void silence(Track* track) {
  track->samples[threadIdx.x] = 0.0f;
}

__global__ void gather_column(const float* matrix, float* column) {
  __shared__ float tile[32][32];
  tile[threadIdx.x][0] = matrix[threadIdx.x * 32];
  __syncthreads();
  column[threadIdx.x] = tile[31 - threadIdx.x][0];
}

__global__ void fill_ignoring_pitch(float* image) {
  image[blockIdx.x * blockDim.x + threadIdx.x] = 1.0f;
}

void allocate(float* buffer) {
  cudaMalloc(&buffer, 128);
}

void lose_an_allocation() {
  float* readings = nullptr;
  allocate(readings);
  fill<<<1, 32>>>(readings);
  cudaDeviceSynchronize();
}

void copy_a_struct(bool patches_the_pointer) {
  Track track{static_cast<float*>(std::calloc(64, sizeof(float))), 64};
  Track* device_track = nullptr;
  float* device_samples = nullptr;
  cudaMalloc(&device_track, sizeof track);
  cudaMemcpy(device_track, &track, sizeof track, cudaMemcpyHostToDevice);
  if (patches_the_pointer) {
    cudaMalloc(&device_samples, 64 * sizeof(float));
    cudaMemcpy(&device_track->samples, &device_samples, sizeof device_samples, cudaMemcpyHostToDevice);
  }
  silence<<<1, 64>>>(device_track);
  cudaFree(device_samples);
  cudaFree(device_track);
  std::free(track.samples);
}

void read_too_early() {
  float* values = nullptr;
  cudaMallocManaged(&values, 128);
  fill<<<1, 32>>>(values);
  std::printf("%g\n", values[0]);
  cudaDeviceSynchronize();
}

void race_two_streams() {
  float* values = nullptr;
  cudaStream_t streams[2];
  cudaMalloc(&values, 128);
  for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);
  fill<<<1, 32, 0, streams[0]>>>(values);
  cudaMemsetAsync(values, 0, 128, streams[1]);
  cudaDeviceSynchronize();
  cudaFree(values);
}

void walk_a_column() {
  float* matrix = nullptr;
  float* column = nullptr;
  cudaMalloc(&matrix, 4096);
  cudaMalloc(&column, 128);
  cudaMemset(matrix, 0, 4096);
  gather_column<<<1, 32>>>(matrix, column);
  cudaFree(matrix);
  cudaFree(column);
}

void ignore_the_pitch() {
  float* image = nullptr;
  size_t pitch = 0;
  float host_image[8][25];
  cudaMallocPitch(&image, &pitch, sizeof host_image[0], 8);
  fill_ignoring_pitch<<<8, 25>>>(image);
  cudaMemcpy2D(host_image, sizeof host_image[0], image, pitch, sizeof host_image[0], 8, cudaMemcpyDeviceToHost);
  cudaFree(image);
}

void call_very_often() {
  float* values = nullptr;
  cudaMalloc(&values, 128);
  for (int round = 0; round < 50'000; ++round) {
    cudaMemset(values, 0, round == 40'000 ? 129 : 128);
    cudaDeviceSynchronize();
  }
  cudaFree(values);
}

int main(int, char** arguments) {
  const auto is_chosen = [&](const char* name) { return std::strcmp(arguments[1], name) == 0; };
  if (is_chosen("lost")) lose_an_allocation();
  if (is_chosen("struct") || is_chosen("patched")) copy_a_struct(is_chosen("patched"));
  if (is_chosen("early")) read_too_early();
  if (is_chosen("race")) race_two_streams();
  if (is_chosen("warps")) walk_a_column();
  if (is_chosen("pitched")) ignore_the_pitch();
  if (is_chosen("many")) call_very_often();
}
