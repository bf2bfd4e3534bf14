// Experiments on how a kernel's threads use memory.
#pragma once
#include "host_experiments.cuh"

/// Enough launches at a time that the wait for them does not count.
constexpr int batch = 10;

__global__ void copy_rows(float* out, const float* in, size_t width, size_t row_length) {
  const size_t column = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const size_t at = (size_t{blockIdx.y} * blockDim.y + threadIdx.y) * row_length + column;
  if (column < width) out[at] = in[at];
}

inline void rows(Buffers& b) {
  for (const size_t width : {101, 1001, 4001}) {
    void* sample = nullptr;
    size_t pitch = 0;
    CUDA_CHECK(cudaMallocPitch(&sample, &pitch, width * sizeof(float), 2));
    CUDA_CHECK(cudaFree(sample));
    const dim3 block(32, 8), grid((width + 31) / 32, buffer_bytes / pitch / 8);
    const auto copy_with = [&](const char* series, size_t row_length) {
      print_speed({"rows", series, width}, width * sizeof(float) * grid.y * block.y,
                  time_of_each(batch, [&] { copy_rows<<<grid, block>>>(b.second, b.device, width, row_length); }));
    };
    copy_with("packed", width);
    copy_with("pitched", pitch / sizeof(float));
  }
}

/// Reads the whole buffer whatever the stride, so that the work is the same and only its order differs.
__global__ void gather(float* out, const float* in, unsigned stride_bits, unsigned count_bits) {
  const size_t spread = thread_index() << stride_bits;
  out[thread_index()] = in[(spread & ((size_t{1} << count_bits) - 1)) + (spread >> count_bits)];
}

inline void strides(Buffers& b) {
  constexpr unsigned count_bits = 24;
  static_assert(sizeof(float) << count_bits == buffer_bytes);
  for (unsigned bits = 0; bits <= 5; ++bits) {
    print_speed({"stride", "floats", size_t{1} << bits}, buffer_bytes, time_of_each(batch, [&] {
                  gather<<<blocks_for(1 << count_bits), block_size>>>(b.second, b.device, bits, count_bits);
                }));
  }
}

__global__ void read_banks(float* out, int stride) {
  __shared__ volatile float words[32 * 33];
  for (int i = threadIdx.x; i < 32 * 33; i += blockDim.x) words[i] = i;
  __syncthreads();
  float sum = 0;
  for (int read = 0; read < 256; ++read) sum += words[threadIdx.x % 32 * stride];
  out[thread_index()] = sum;
}

inline void banks(Buffers& b) {
  for (const int stride : {1, 2, 4, 8, 16, 32, 33}) {
    print_time({"banks", "floats", static_cast<size_t>(stride)},
               time_of([&] { read_banks<<<4096, block_size>>>(b.device, stride); }));
  }
}

constexpr unsigned side = 4096;

__global__ void transpose_directly(float* out, const float* in) {
  const unsigned x = blockIdx.x * 32 + threadIdx.x, top = blockIdx.y * 32;
  for (unsigned y = top + threadIdx.y; y < top + 32; y += 8) out[x * side + y] = in[y * side + x];
}

template <int row_length>
__global__ void transpose_through_tile(float* out, const float* in) {
  __shared__ float tile[32][row_length];
  const unsigned left = blockIdx.x * 32, top = blockIdx.y * 32;
  for (unsigned y = threadIdx.y; y < 32; y += 8) tile[y][threadIdx.x] = in[(top + y) * side + left + threadIdx.x];
  __syncthreads();
  for (unsigned y = threadIdx.y; y < 32; y += 8) out[(left + y) * side + top + threadIdx.x] = tile[threadIdx.x][y];
}

inline void transposes(Buffers& b) {
  const auto transpose = [&](const char* series, void (*kernel)(float*, const float*)) {
    print_time({"transpose", series},
               time_of_each(batch, [&] { kernel<<<dim3(side / 32, side / 32), dim3(32, 8)>>>(b.second, b.device); }));
  };
  transpose("directly", transpose_directly);
  transpose("through a 32 by 32 tile", transpose_through_tile<32>);
  transpose("through a 32 by 33 tile", transpose_through_tile<33>);
}

template <bool has_own_bins>
__global__ void histogram(unsigned* bins) {
  __shared__ unsigned own_bins[block_size];
  own_bins[threadIdx.x] = 0;
  __syncthreads();
  for (unsigned value = 0; value < 16; ++value) {
    const unsigned bin = static_cast<unsigned>(thread_index() * 16 + value) * 0x9E3779B1U >> 24;
    atomicAdd(has_own_bins ? &own_bins[bin] : &bins[bin], 1);
  }
  __syncthreads();
  if (has_own_bins) atomicAdd(&bins[threadIdx.x], own_bins[threadIdx.x]);
}

inline void histograms(Buffers& b) {
  auto* const bins = reinterpret_cast<unsigned*>(b.device);
  print_time({"histogram", "global memory"}, time_of([&] { histogram<false><<<1024, block_size>>>(bins); }));
  print_time({"histogram", "shared memory"}, time_of([&] { histogram<true><<<1024, block_size>>>(bins); }));
}

__constant__ float constant_table[1024];

template <bool is_constant>
__global__ void look_up(float* out, const float* global_table, unsigned distinct) {
  const unsigned own = threadIdx.x % distinct;
  float sum = 0;
  for (unsigned read = 0; read < 256; ++read) sum += (is_constant ? constant_table : global_table)[own + read];
  out[thread_index()] = sum;
}

inline void constants(Buffers& b) {
  for (unsigned distinct = 1; distinct <= 32; distinct *= 2) {
    print_time({"constant", "constant memory", distinct},
               time_of([&] { look_up<true><<<4096, block_size>>>(b.second, b.device, distinct); }));
    print_time({"constant", "global memory", distinct},
               time_of([&] { look_up<false><<<4096, block_size>>>(b.second, b.device, distinct); }));
  }
}
