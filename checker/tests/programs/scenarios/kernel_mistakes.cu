#include <cassert>

#include "scenario.cuh"

// -- volatile_data_that_an_atomic_is_given
__global__ void add_a_neighbour(volatile int* values, int* total) {
  values[threadIdx.x] = threadIdx.x;  // error: data-race
  atomicAdd(total, values[63 - threadIdx.x]);
}
SCENARIO(volatile_data_that_an_atomic_is_given) {
  add_a_neighbour<<<1, 64>>>(zeroed<int>(64), zeroed<int>(1));
}

// -- lost_update
__global__ void count_plainly(int* count) {
  *count += 1;  // error: data-race
}
SCENARIO(lost_update) {
  count_plainly<<<1, 2>>>(zeroed(1));
}

// -- race_between_blocks
__global__ void add_block(int* sums) {
  sums[threadIdx.x] += 1;  // error: data-race
}
SCENARIO(race_between_blocks) {
  add_block<<<2, 64>>>(zeroed(64));
}

// -- different_values_to_one_word
__global__ void last_wins(int* winner) {
  *winner = threadIdx.x;  // error: data-race
}
SCENARIO(different_values_to_one_word) {
  last_wins<<<1, 8>>>(zeroed(1));
}

// -- shift_in_place
__global__ void shift(int* values) {
  values[threadIdx.x] = values[threadIdx.x + 1] + threadIdx.x + 1;  // error: data-race
}
SCENARIO(shift_in_place) {
  shift<<<1, 32>>>(zeroed(33));
}

// -- tile_overwritten_early
__global__ void reuse_tile(int* out, int rounds) {
  __shared__ int tile[64];
  int sum = 0;
#pragma unroll 1
  for (int round = 0; round < rounds; ++round) {
    tile[threadIdx.x] = round;
    __syncthreads();
    sum += tile[63 - threadIdx.x];  // error: data-race
  }
  out[threadIdx.x] = sum;
}
SCENARIO(tile_overwritten_early) {
  reuse_tile<<<1, 64>>>(zeroed(64), 2);
}

// -- missing_fence
__global__ void finish_without_fence(int* partial, unsigned* done, int* total) {
  partial[blockIdx.x] = 1;
  if (atomicAdd(done, 1) == gridDim.x - 1) *total = partial[0];  // error: data-race
}
SCENARIO(missing_fence) {
  finish_without_fence<<<4, 1>>>(zeroed(4), zeroed<unsigned>(1), zeroed(1));
}

// -- volatile_lock_step
__global__ void sum_in_lock_step(int* total) {
  __shared__ volatile int sums[64];
  sums[threadIdx.x] = sums[threadIdx.x + 32] = 1;
  __syncthreads();
  for (int half = 32; half > 0; half /= 2) sums[threadIdx.x] += sums[threadIdx.x + half];  // warning: data-race
  if (threadIdx.x == 0) *total = sums[0];
}
SCENARIO(volatile_lock_step) {
  int* total = zeroed(1);
  sum_in_lock_step<<<1, 32>>>(total);
  EXPECT(fetched(total) == 64);
}

// -- flag_that_ends_a_search
__global__ void search(const int* values, int* found) {
  if (*found == 0 && values[blockIdx.x * blockDim.x + threadIdx.x] == 0) *found = 1;  // warning: data-race
}
SCENARIO(flag_that_ends_a_search) {
  search<<<3, 64>>>(zeroed(192), zeroed(1));
}

// -- shared_overrun
__global__ void overrun(int* out, int index) {
  __shared__ int first[8], second[8];
  first[threadIdx.x] = second[threadIdx.x] = index;
  __syncthreads();
  out[threadIdx.x] = first[index] + second[index - 1];  // error: out-of-bounds
}
SCENARIO(shared_overrun) {
  overrun<<<1, 8>>>(zeroed(8), 8);
}

// -- constant_overrun
__constant__ int table[4];
__global__ void look_up(int* out) {
  out[threadIdx.x] = table[threadIdx.x];  // error: out-of-bounds
}
SCENARIO(constant_overrun) {
  look_up<<<1, 5>>>(zeroed(5));
}

// -- local_overrun
__global__ void use_local(int* out, int index) {
  int squares[8];
  for (int slot = 0; slot < 8; ++slot) squares[slot] = out[slot];
  *out = squares[index];  // error: out-of-bounds
}
SCENARIO(local_overrun) {
  use_local<<<1, 1>>>(zeroed(8), 8);
}

// -- unwritten_through_a_copy
__global__ void move(const int* in, int* out) {
  out[threadIdx.x] = in[threadIdx.x];
}
__global__ void twice(int* values) {
  values[threadIdx.x] *= 2;  // error: uninitialized-read
}
SCENARIO(unwritten_through_a_copy) {
  int *first, *second = zeroed(8), *third = zeroed(8);
  cudaMalloc(&first, 32);
  cudaMemset(first, 0, 31);
  move<<<1, 8>>>(first, second);
  cudaMemcpy(third, second, 32, cudaMemcpyDeviceToDevice);
  twice<<<1, 8>>>(third);
}

// -- unwritten_managed
__global__ void accumulate(int* total) {
  atomicAdd(total, 1);  // error: uninitialized-read
}
SCENARIO(unwritten_managed) {
  int* total;
  cudaMallocManaged(&total, 4);
  accumulate<<<1, 8>>>(total);
}

// -- pitch_in_elements
__global__ void clear_rows(float* image, size_t pitch) {
  image[blockIdx.x * pitch + threadIdx.x] = 0;  // error: pitch-mismatch
}
SCENARIO(pitch_in_elements) {
  float* image;
  size_t pitch;
  cudaMallocPitch(&image, &pitch, 40, 10);
  clear_rows<<<10, 10>>>(image, pitch);
}

// -- guessed_pitch
__global__ void clear_guessed_rows(char* image) {
  image[blockIdx.x * 640 + threadIdx.x] = 0;  // warning: pitch-mismatch
}
SCENARIO(guessed_pitch) {
  char* image;
  size_t pitch;
  cudaMallocPitch(&image, &pitch, 600, 10);
  clear_guessed_rows<<<10, 600>>>(image);
}

__global__ void double_rows(char* image, size_t pitch, int width) {
  float* row = reinterpret_cast<float*>(image + blockIdx.x * pitch);
  if (threadIdx.x < width) row[threadIdx.x] *= 2;
}
SCENARIO(width_in_elements) {
  char* image;
  size_t pitch;
  cudaMallocPitch(&image, &pitch, 150, 3);  // error: pitch-mismatch
  cudaMemset2D(image, pitch, 0, 150, 3);
  double_rows<<<3, 160>>>(image, pitch, 150);
}
SCENARIO(padding_that_is_four_times_the_width) {
  char* image;
  size_t pitch;
  cudaMallocPitch(&image, &pitch, 128, 3);
  cudaMemset(image, 0, 3 * pitch);
  double_rows<<<3, 128>>>(image, pitch, 128);
}

// -- table_sized_in_floats
__global__ void clear_through(float** table) {
  float* row = table[threadIdx.x];  // error: out-of-bounds
  *row = 0;
}
SCENARIO(table_sized_in_floats) {
  float* rows[] = {zeroed<float>(1), zeroed<float>(1)};
  float** table;
  cudaMalloc(&table, 2 * sizeof(float));
  cudaMemcpy(table, rows, 2 * sizeof(float), cudaMemcpyHostToDevice);
  clear_through<<<1, 2>>>(table);
}

// -- host_table_sized_in_floats
__global__ void clear_first_row(float** table) {
  *table[0] = 0;
}
SCENARIO(host_table_sized_in_floats) {
  void* rows = malloc(2 * sizeof(float));
  float** table;
  cudaMalloc(&table, 2 * sizeof(float*));
  cudaMemcpy(table, rows, 2 * sizeof(float*), cudaMemcpyHostToDevice);  // error: copy-out-of-bounds
  clear_first_row<<<1, 1>>>(table);
}

// -- overrun_and_another_null_pointer
__global__ void copy_last(const int* from, int* to) {
  const int last = from[4];  // error: out-of-bounds
  *to = last;                // error: null-pointer
}
SCENARIO(overrun_and_another_null_pointer) {
  copy_last<<<1, 1>>>(zeroed(4), nullptr);
}

// -- heap_block_used_after_free
__global__ void free_early(int* out) {
  volatile int* block = static_cast<int*>(malloc(4));
  *block = 1;
  free(const_cast<int*>(block));
  *out = *block;  // error: use-after-free
}
SCENARIO(heap_block_used_after_free) {
  free_early<<<1, 1>>>(zeroed(1));
}

// -- failed_assert
__global__ void insist(int value) {
  assert(value == 1);  // error: device-assert
}
SCENARIO(failed_assert) {
  insist<<<1, 1>>>(0);
  cudaDeviceSynchronize();
}

// -- kernel_waits_for_the_host
__global__ void wait_for_host(volatile int* go) {
  while (*go == 0) {
  }
}
SCENARIO(kernel_waits_for_the_host) {  // no verdict: waits for the host
  int* go;
  cudaMallocHost(&go, 4);
  *go = 0;
  wait_for_host<<<1, 1>>>(go);
  *go = 1;
}

// -- sum_zeroed_by_the_first_block
__global__ void zero_then_count(int* total) {
  if (blockIdx.x == 0 && threadIdx.x == 0) *total = 0;
  __syncthreads();
  atomicAdd(total, 1);  // error: data-race; help: before the launch
}
SCENARIO(sum_zeroed_by_the_first_block) {
  zero_then_count<<<4, 64>>>(zeroed(1));
}

// -- shared_maximum_zeroed_without_a_barrier
__global__ void zero_then_raise(int* out) {
  __shared__ int largest;
  if (threadIdx.x == 0) largest = 0;
  atomicMax(&largest, threadIdx.x);  // error: data-race
  __syncthreads();
  out[threadIdx.x] = largest;
}
SCENARIO(shared_maximum_zeroed_without_a_barrier) {
  zero_then_raise<<<1, 64>>>(zeroed(64));
}

// -- last_block_without_a_fence
__global__ void sum_in_last_block(int* parts, int* ticket, int* sum) {
  parts[blockIdx.x] = 1;
  if (atomicAdd(ticket, 1) == 1) *sum = parts[0] + parts[1];  // error: data-race; help: `__threadfence()`
}
SCENARIO(last_block_without_a_fence) {
  sum_in_last_block<<<2, 1>>>(zeroed(2), zeroed(1), zeroed(1));
}

// -- format_that_does_not_fit
__global__ void print_as(const char* format, int value) {
  printf(format, value);  // error: uninitialized-read; help: the format fits
}
SCENARIO(format_that_does_not_fit) {
  char* format = zeroed<char>(3);
  cudaMemcpy(format, "%f", 2, cudaMemcpyHostToDevice);
  print_as<<<1, 1>>>(format, 5);
  cudaDeviceSynchronize();
}

// -- total_read_in_the_kernel
__global__ void count_then_read(int* count, int* out) {
  atomicAdd(count, 1);  // error: data-race; help: read it after the kernel
  __syncthreads();
  if (blockIdx.x == 0 && threadIdx.x == 0) *out = *count;
}
SCENARIO(total_read_in_the_kernel) {
  count_then_read<<<4, 64>>>(zeroed(1), zeroed(1));
}

// -- volatile_is_not_atomic
__global__ void count_through_volatile(volatile int* count) {
  *count = *count + 1;  // error: data-race
}
SCENARIO(volatile_is_not_atomic) {
  count_through_volatile<<<4, 1>>>(zeroed(1));
}

// -- heap_with_no_room_for_bookkeeping
__global__ void keep_blocks(void** blocks, size_t size) {
  blocks[threadIdx.x] = malloc(size);  // warning: out-of-memory; help: twice
}
__global__ void free_blocks(void** blocks) {
  free(blocks[threadIdx.x]);
}
static void fill_heap(size_t heap_size) {
  void** blocks = zeroed<void*>(200);
  cudaDeviceSetLimit(cudaLimitMallocHeapSize, heap_size);
  keep_blocks<<<1, 200>>>(blocks, 64 << 10);
  free_blocks<<<1, 200>>>(blocks);
}
SCENARIO(heap_with_no_room_for_bookkeeping) {
  fill_heap(250 * (64 << 10));
}

SCENARIO(heap_of_twice_what_is_needed) {
  fill_heap(400 * (64 << 10));
}

SCENARIO(cannot_see_whether_a_heap_with_some_room_is_enough) {
  fill_heap(320 * (64 << 10));
}
