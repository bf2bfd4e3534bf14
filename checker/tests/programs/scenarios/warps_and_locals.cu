// run also with: -G
#include <initializer_list>

#include "scenario.cuh"

constexpr unsigned full = 0xffffffff;

// -- mask_without_the_caller
__global__ void half_mask(int* out) {
  out[threadIdx.x] = __shfl_sync(0xffff, out[threadIdx.x], 0);  // error: warp-mask
}
SCENARIO(mask_without_the_caller) {
  half_mask<<<1, 32>>>(zeroed(32));
}

// -- lanes_that_go_to_another_call
__global__ void shuffle_in_branch(int* out) {
  int value = out[threadIdx.x];
  if (threadIdx.x < 16) value = __shfl_sync(full, value, 0);  // error: barrier-divergence; help: `__ballot_sync`
  __syncwarp();
  out[threadIdx.x] = value;
}
SCENARIO(lanes_that_go_to_another_call) {
  shuffle_in_branch<<<1, 32>>>(zeroed(32));
}

// -- lanes_that_bring_another_mask
__global__ void two_masks(int* out) {
  out[threadIdx.x] = __any_sync(threadIdx.x < 16 ? full : 0xffff0000, 1);  // error: barrier-divergence
  __syncthreads();
}
SCENARIO(lanes_that_bring_another_mask) {
  two_masks<<<1, 32>>>(zeroed(32));
}

// -- sum_over_lanes_never_launched
__global__ void sum_all(int* total) {
  int sum = 1;
  for (int step = 16; step > 0; step /= 2) sum += __shfl_down_sync(full, sum, step);  // error: warp-mask; help: of 32
  if (threadIdx.x % 32 == 0) atomicAdd(total, sum);
}
SCENARIO(sum_over_lanes_never_launched) {
  sum_all<<<1, 40>>>(zeroed(1));
}

// -- sum_over_lanes_that_returned
__global__ void sum_some(double* total, int count) {
  if (threadIdx.x >= count) return;
  double sum = threadIdx.x;
  for (int step = 16; step > 0; step /= 2) sum += __shfl_xor_sync(full, sum, step);  // error: warp-mask; help: part
  if (threadIdx.x == 0) *total = sum;
}
SCENARIO(sum_over_lanes_that_returned) {
  sum_some<<<1, 32>>>(zeroed<double>(1), 20);
}

__global__ void throw_away(int* out, int count) {
  const int lane = threadIdx.x;
  if (lane >= count) return;
  int guarded = 1, half = 1, best = lane, best_at = lane;
  for (int step = 16; step > 0; step /= 2) {
    const int other = __shfl_down_sync(full, guarded, step);
    if (lane + step < count) guarded += other;
  }
  for (int step = 8; step > 0; step /= 2) {
    half += __shfl_down_sync(full, half, step);
    const int other = __shfl_down_sync(full, best, step), other_at = __shfl_down_sync(full, best_at, step);
    if (other > best) best = other, best_at = other_at;
  }
  const int voters = __popc(__ballot_sync(full, 1));
  if (lane == 0) *out = guarded + half + best_at + voters;
}
SCENARIO(what_absent_lanes_give_is_thrown_away) {
  int* out = zeroed(1);
  throw_away<<<1, 32>>>(out, 20);
  EXPECT(fetched(out) == 20 + 16 + 15 + 20);
}

__global__ void branch_on_absent_lane(int* out) {
  if (__shfl_sync(full, *out, 31) > 0) printf("positive\n");
}
SCENARIO(cannot_see_a_branch_on_an_absent_lane) {
  branch_on_absent_lane<<<1, 8>>>(zeroed(1));
}

// -- two_dynamic_arrays
__global__ void sum_and_count(const int* in, int* out) {
  extern __shared__ int sums[];
  extern __shared__ int counts[];
  sums[threadIdx.x] = in[threadIdx.x];
  counts[threadIdx.x] = in[threadIdx.x] > 0;  // error: shared-overlap
  __syncthreads();
  out[threadIdx.x] = sums[31 - threadIdx.x] + counts[31 - threadIdx.x];
}
SCENARIO(two_dynamic_arrays) {
  sum_and_count<<<1, 32, 256>>>(zeroed(32), zeroed(32));
}

extern __shared__ int first[];
extern __shared__ int second[];
__global__ void share_well(const int* in, int* out) {
  const int own = threadIdx.x, other = 31 - own;
  int sum = 0;
  first[own] = in[own];  // Disjoint parts.
  second[32 + own] = in[own] + 1;
  __syncthreads();
  sum += first[other] + second[32 + other];
  for (int round = 0; round < 3; ++round) {  // In turn, with values that nothing reads.
    __syncthreads();
    first[own] = in[own] + round;
    __syncthreads();
    sum += first[round];
    __syncthreads();
    second[own] = in[own] + 1;
    __syncthreads();
    sum += second[other];
  }
  __syncthreads();
  first[own] = 0;  // Two views of the same data.
  __syncthreads();
  second[other] = in[own] + 1;
  __syncthreads();
  second[own] += 1;
  __syncthreads();
  out[own] = sum + first[other];
}
SCENARIO(two_names_that_lose_nothing) {
  int* out = zeroed(32);
  share_well<<<1, 32, 256>>>(zeroed(32), out);
  EXPECT(fetched(out) == 1 + 3 + 3 + 2);
}

__device__ __noinline__ int store_both(int* one, int* other, int value) {
  *one = value;
  *other = value + 1;
  __syncthreads();
  return *one + *other;
}
__global__ void pass_both(int* out) {
  *out = store_both(first, second, *out);
  *out += store_both(out + 1, out + 2, 0);
}
SCENARIO(cannot_see_an_overlap_behind_pointers) {
  pass_both<<<1, 1, 8>>>(zeroed(3));
}

// -- recursion_past_the_stack
__device__ __noinline__ void descend(volatile int* left) {
  if (left[0] == 0) return;
  left[0] = left[0] - 1;
  descend(left);  // error: crash; help: cudaLimitStackSize
  left[1] = left[1] + 1;
}
__global__ void recurse(int* left, int depth) {
  left[0] = depth;
  descend(left);
}
SCENARIO(recursion_past_the_stack) {
  recurse<<<1, 1>>>(zeroed(2), 200);
  EXPECT(cudaDeviceSynchronize() != cudaSuccess);
}

SCENARIO(recursion_within_the_stack) {
  int* left = zeroed(2);
  recurse<<<1, 1>>>(left, 10);
  cudaDeviceSetLimit(cudaLimitStackSize, 32 << 10);
  recurse<<<1, 1>>>(left, 200);
  EXPECT(fetched(left + 1) == 210);
}

// A card's frames are larger than the least that they could be, and this overflows there.
SCENARIO(cannot_see_saved_registers) {
  int* left = zeroed(2);
  recurse<<<1, 1>>>(left, 100);
  EXPECT(fetched(left + 1) == 100);
}

// -- local_array_overruns_the_next
__device__ __noinline__ void fill(int* begin, int* end, int value) {
  for (int* at = begin; at != end; ++at) *at = value;  // error: out-of-bounds
}
__global__ void two_locals(int* out, int low_count, int high_count) {
  int low[8], high[8];
  fill(low, low + low_count, 1);
  fill(high, high + high_count, 2);
  *out = low[*out] + high[*out];
}
SCENARIO(local_array_overruns_the_next) {
  two_locals<<<1, 1>>>(zeroed(1), 9, 8);
}

SCENARIO(local_arrays_filled_to_their_ends) {
  int* out = zeroed(1);
  two_locals<<<1, 1>>>(out, 8, 8);
  EXPECT(fetched(out) == 3);
}

// -- local_array_underruns_the_last
__global__ void look_back(int* out, int index) {
  int low[8] = {}, high[8] = {};
  low[*out] = high[*out] = 1;
  *out = low[index + 1] + high[index];  // error: out-of-bounds
}
SCENARIO(local_array_underruns_the_last) {
  look_back<<<1, 1>>>(zeroed(1), -1);
}

struct Record {
  char tag;
  int values[4];
  int last;
};
__global__ void within_struct(int* out, int index) {
  Record record{};
  record.values[index] = 1;
  *out = record.values[*out];
}
SCENARIO(cannot_see_an_overrun_within_a_struct) {
  within_struct<<<1, 1>>>(zeroed(1), 4);
}

__global__ void into_padding(int* out, int index) {
  char text[5] = {};
  int values[4] = {};
  text[index] = values[*out] = 1;
  *out = text[*out] + values[index - 5];
}
SCENARIO(cannot_see_an_overrun_into_padding) {
  into_padding<<<1, 1>>>(zeroed(1), 5);
}

// -- sums_never_cleared
__global__ void add_rows(const float* rows, float* out, int count) {
  float sums[2];
  for (int row = 0; row < count; ++row) {
    for (int column = 0; column < 2; ++column) sums[column] += rows[2 * row + column];  // error: uninitialized-read
  }
  out[0] = sums[0] * sums[1];
}
SCENARIO(sums_never_cleared) {
  add_rows<<<1, 1>>>(zeroed<float>(16), zeroed<float>(1), 8);
}

// -- total_never_set
__global__ void offer_total(const int* in, int* out, int count) {
  int total;
  for (int index = 0; index < count; ++index) total += in[index];  // error: uninitialized-read
  atomicMax(out, total);
}
SCENARIO(total_never_set) {
  offer_total<<<1, 1>>>(zeroed(8), zeroed(1), 7);
}

__global__ void set_when_needed(const float* in, float* out, int count, bool scales) {
  float scale, largest, previous, own;
  if (scales) scale = in[0];
  if (threadIdx.x < count) own = in[threadIdx.x];
  __syncthreads();
  float sum = 0;
  for (int index = 0; index < count; ++index) {
    if (index == 0 || in[index] > largest) largest = in[index];
    if (index > 0) sum += in[index] - previous;
    if (scales && scale > 1) out[32 + threadIdx.x] *= scale;
    previous = in[index];
  }
  if (count > 0) sum += largest;
  out[threadIdx.x] = threadIdx.x < count ? sum + sqrtf(own) + sinf(own) : sum;
}
SCENARIO(variables_set_only_where_they_are_used) {
  for (const int count : {0, 1, 7}) set_when_needed<<<1, 32>>>(zeroed<float>(8), zeroed<float>(64), count, count == 1);
}
