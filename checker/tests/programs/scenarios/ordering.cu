// run also with: -G
// Races through scopes, fences and locks, each beside its correct twin.
#include <cuda/atomic>

#include "scenario.cuh"

// -- fence_of_one_block
template <bool spans_blocks>
__global__ void post(volatile int* letter, int* is_posted, int* reply) {
  if (blockIdx.x == 0) {
    *letter = 6;
    spans_blocks ? __threadfence() : __threadfence_block();
    atomicExch(is_posted, 1);
    return;
  }
  while (atomicAdd(is_posted, 0) == 0) {
  }
  __threadfence();
  *reply = *letter * 7;  // error: data-race; help: only within a block
}
SCENARIO(fence_of_one_block) {
  post<false><<<2, 1>>>(zeroed(1), zeroed(1), zeroed(1));
}
SCENARIO(fence_of_the_device) {
  int* reply = zeroed(1);
  post<true><<<2, 1>>>(zeroed(1), zeroed(1), reply);
  EXPECT(fetched(reply) == 42);
}

// -- atomic_of_one_block
__global__ void count_in_block(int* counts, int stride) {
  atomicAdd_block(counts + blockIdx.x * stride, 1);  // error: data-race; help: only within one block
}
SCENARIO(atomic_of_one_block) {
  count_in_block<<<3, 40>>>(zeroed(1), 0);
}
SCENARIO(atomic_of_one_block_on_its_own_word) {
  count_in_block<<<3, 40>>>(zeroed(3), 1);
}

// -- two_locks_for_one_word
__global__ void pay_in(int* locks, int stride, volatile int* balance) {
  int* lock = locks + blockIdx.x * stride;
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  __threadfence();
  *balance = *balance + 5;  // error: data-race; help: the same lock
  __threadfence();
  atomicExch(lock, 0);
}
SCENARIO(two_locks_for_one_word) {
  pay_in<<<2, 1>>>(zeroed(2), 1, zeroed(1));
}
SCENARIO(one_lock_for_many_threads) {
  int* balance = zeroed(1);
  pay_in<<<200, 64>>>(zeroed(1), 0, balance);
  EXPECT(fetched(balance) == 5 * 200 * 64);
}

// -- lock_without_fences
template <bool fences_first, bool fences_last>
__global__ void add_under_lock(int* lock, int* sum) {
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  if (fences_first) __threadfence();
  *sum += 2;  // warning: data-race; help: right after taking it
  if (fences_last) __threadfence();
  atomicExch(lock, 0);
}
SCENARIO(lock_without_fences) {
  add_under_lock<false, false><<<5, 1>>>(zeroed(1), zeroed(1));
  add_under_lock<false, true><<<5, 1>>>(zeroed(1), zeroed(1));
  add_under_lock<true, false><<<5, 1>>>(zeroed(1), zeroed(1));
}

// -- lock_that_a_plain_store_opens
template <typename Word>
__global__ void open_with_a_store(int* lock, int* sum) {
  while (atomicCAS(lock, 0, 1) != 0) {  // warning: data-race; help: release it with `atomicExch`
  }
  __threadfence();
  *sum += 2;
  __threadfence();
  *static_cast<Word*>(lock) = 0;
}
SCENARIO(lock_that_a_plain_store_opens) {
  open_with_a_store<int><<<5, 33>>>(zeroed(1), zeroed(1));
}
SCENARIO(lock_that_a_volatile_store_opens) {
  open_with_a_store<volatile int><<<5, 33>>>(zeroed(1), zeroed(1));
}

// -- lock_released_before_the_update
__global__ void add_after_lock(int* lock, int* sum) {
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  __threadfence();
  atomicExch(lock, 0);
  *sum += 2;  // error: data-race; help: after the last access
}
SCENARIO(lock_released_before_the_update) {
  add_after_lock<<<2, 1>>>(zeroed(1), zeroed(1));
}

// -- lock_released_before_the_block_is_done
__global__ void add_row_and_hurry(int* lock, int* row) {
  while (threadIdx.x == 0 && atomicCAS(lock, 0, 1) != 0) {
  }
  __threadfence();
  __syncthreads();
  row[threadIdx.x] += 1;  // error: data-race; help: before it releases it
  if (threadIdx.x == 0) __threadfence(), atomicExch(lock, 0);
}
SCENARIO(lock_released_before_the_block_is_done) {
  add_row_and_hurry<<<2, 64>>>(zeroed(1), zeroed(64));
}

// -- only_the_first_holder_lacks_a_fence
__global__ void stamp_under_lock(int* lock, int* stamp, bool fences_in_block) {
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  if (blockIdx.x != 0) __threadfence();
  if (fences_in_block) __threadfence_block();
  *stamp += 2;  // warning: data-race; help: right after taking it
  __threadfence();
  atomicExch(lock, 0);
}
SCENARIO(only_the_first_holder_lacks_a_fence) {
  stamp_under_lock<<<2, 1>>>(zeroed(1), zeroed(1), true);
}

enum Slot { is_empty, is_being_filled, is_full, is_being_read };
__global__ void pass_through_slot(int* state, int* letter, int* reply) {
  if (blockIdx.x == 0) {
    atomicCAS(state, is_empty, is_being_filled);
    *letter = 6;
    __threadfence();
    atomicExch(state, is_full);
    return;
  }
  while (atomicCAS(state, is_full, is_being_read) != is_full) {
  }
  *reply = *static_cast<volatile int*>(letter) * 7;
}
SCENARIO(flag_that_is_taken_with_a_swap) {
  int* reply = zeroed(1);
  pass_through_slot<<<2, 1>>>(zeroed(1), zeroed(1), reply);
  EXPECT(fetched(reply) == 42);
}

__global__ void add_row_under_lock(int* lock, int* row) {
  while (threadIdx.x == 0 && atomicExch(lock, 1) != 0) {
  }
  __syncthreads();
  __threadfence();
  row[(threadIdx.x + blockIdx.x) % blockDim.x] += 1;
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) atomicExch(lock, 0);
}
SCENARIO(one_thread_locks_for_its_block) {
  add_row_under_lock<<<6, 96>>>(zeroed(1), zeroed(96));
}

// -- store_beside_an_atomic
__global__ void claim(int* owner) {
  if (blockIdx.x == 0) atomicExch(owner, 7);
  if (blockIdx.x == 1) *owner = 3;  // error: data-race
}
SCENARIO(store_beside_an_atomic) {
  claim<<<2, 1>>>(zeroed(1));
}

// -- flag_of_another_word
__global__ void wait_for_the_wrong_block(int* parts, int* flags, int* out) {
  if (blockIdx.x < 2) {
    parts[blockIdx.x] = 4;
    __threadfence();
    atomicAdd(flags + blockIdx.x, 1);
    return;
  }
  while (atomicAdd(flags + 1, 0) == 0) {
  }
  __threadfence();
  *out = parts[0];  // error: data-race
}
SCENARIO(flag_of_another_word) {
  wait_for_the_wrong_block<<<3, 1>>>(zeroed(2), zeroed(2), zeroed(1));
}

// -- relaxed_flag
__global__ void hand_over(int* value, int* flag, int* out, bool is_ordered) {
  cuda::atomic_ref<int, cuda::thread_scope_device> is_ready(*flag);
  if (blockIdx.x == 0) {
    *value = 9;
    is_ready.store(1, is_ordered ? cuda::memory_order_release : cuda::memory_order_relaxed);
    return;
  }
  while (is_ready.load(cuda::memory_order_acquire) == 0) {
  }
  *out = *value;  // error: data-race
}
SCENARIO(relaxed_flag) {
  hand_over<<<2, 1>>>(zeroed(1), zeroed(1), zeroed(1), false);
}
SCENARIO(released_flag) {
  hand_over<<<2, 1>>>(zeroed(1), zeroed(1), zeroed(1), true);
}

__global__ void smooth_in_rounds(int* cells, unsigned* arrivals, int rounds) {
  const unsigned count = gridDim.x * blockDim.x, own = blockIdx.x * blockDim.x + threadIdx.x;
  for (int round = 0; round < rounds; ++round) {
    cells[(round + 1) % 2 * count + own] = cells[round % 2 * count + (own + 70) % count] + 1;
    __syncthreads();
    if (threadIdx.x == 0) {
      __threadfence();
      atomicAdd(arrivals, 1);
      while (*static_cast<volatile unsigned*>(arrivals) < (round + 1) * gridDim.x) {
      }
    }
    __syncthreads();
  }
}
SCENARIO(barrier_of_the_grid) {
  int* cells = zeroed(2 * 8 * 64);
  smooth_in_rounds<<<8, 64>>>(cells, zeroed<unsigned>(1), 6);
  EXPECT(fetched(cells) == 6);
}

// -- maximum_read_too_early
__global__ void scale_by_maximum(int* largest, int* out) {
  atomicMax(largest, threadIdx.x);
  out[threadIdx.x] = *largest + 1;  // error: data-race
}
SCENARIO(maximum_read_too_early) {
  scale_by_maximum<<<1, 64>>>(zeroed(1), zeroed(64));
}

// -- neighbours_within_a_warp
__global__ void rotate(int* out, int count) {
  __shared__ int ring[64];
  if (threadIdx.x >= count) return;
  ring[threadIdx.x] = threadIdx.x;
  out[threadIdx.x] = ring[(threadIdx.x + count - 1) % count];  // error: data-race; help: `__syncwarp()`
}
SCENARIO(neighbours_within_a_warp) {
  rotate<<<1, 64>>>(zeroed(64), 32);
}

// -- neighbours_within_a_block
__global__ void shift_up(int* out) {
  __shared__ int row[64];
  row[threadIdx.x] = threadIdx.x;
  if (threadIdx.x > 0) out[threadIdx.x] = row[threadIdx.x - 1];  // error: data-race; help: `__syncthreads()`
}
SCENARIO(neighbours_within_a_block) {
  shift_up<<<1, 64>>>(zeroed(64));
}

// -- barrier_of_half_a_warp
__global__ void swap_halves(int* out) {
  __shared__ int row[32];
  row[threadIdx.x] = threadIdx.x;
  __syncwarp(threadIdx.x < 16 ? 0xffff : 0xffff0000);
  out[threadIdx.x] = row[threadIdx.x ^ 16];  // error: data-race
}
SCENARIO(barrier_of_half_a_warp) {
  swap_halves<<<1, 32>>>(zeroed(32));
}

// -- equal_values_hide_a_missing_barrier
__global__ void add_halves(const int* values, int* out) {
  __shared__ int tile[64];
  tile[threadIdx.x] = 0;
  __syncthreads();
  tile[threadIdx.x] = values[threadIdx.x];  // warning: data-race; help: equal this time
  if (threadIdx.x < 32) out[threadIdx.x] = tile[threadIdx.x] + tile[threadIdx.x + 32];
}
SCENARIO(equal_values_hide_a_missing_barrier) {
  add_halves<<<1, 64>>>(zeroed(64), zeroed(32));
}

// -- blocks_that_share_their_elements
__global__ void double_each(const int* in, int* out) {
  out[threadIdx.x] = 2 * in[threadIdx.x];  // warning: data-race; help: an element of its own
}
SCENARIO(blocks_that_share_their_elements) {
  double_each<<<2, 32>>>(zeroed(64), zeroed(64));
}

__global__ void weigh_rows(const int* weights, int* out) {
  __shared__ int shared_weights[32];
  shared_weights[threadIdx.x] = weights[threadIdx.x];
  __syncthreads();
  out[blockIdx.x] = shared_weights[blockIdx.x];
}
SCENARIO(every_row_loads_the_tile_and_stores_the_result) {
  weigh_rows<<<2, dim3(32, 4)>>>(zeroed(32), zeroed(2));
}

__global__ void compare_with_a_neighbour(volatile int* values, int* out) {
  values[threadIdx.x] = threadIdx.x;
  if (values[63 - threadIdx.x] > 40) atomicAdd(out, 1);
}
SCENARIO(cannot_see_a_race_on_volatile_data_that_is_only_compared) {
  compare_with_a_neighbour<<<1, 64>>>(zeroed(64), zeroed(1));
}

// -- race_on_one_byte_of_a_word
__global__ void read_a_neighbours_byte(unsigned char* bytes, int* out) {
  if (threadIdx.x < 4) bytes[threadIdx.x] = threadIdx.x + 1;
  if (threadIdx.x == 32) *out = bytes[0];  // error: data-race
}
SCENARIO(race_on_one_byte_of_a_word) {
  read_a_neighbours_byte<<<1, 64>>>(zeroed<unsigned char>(4), zeroed(1));
}

// -- word_read_by_the_writer_of_its_last_byte
__global__ void pack_bytes(unsigned char* bytes, int* out, bool has_barrier) {
  bytes[threadIdx.x] = threadIdx.x + 1;
  if (has_barrier) __syncwarp();
  if (threadIdx.x % 4 == 3) out[threadIdx.x / 4] = reinterpret_cast<int*>(bytes)[threadIdx.x / 4];  // error: data-race
}
SCENARIO(word_read_by_the_writer_of_its_last_byte) {
  pack_bytes<<<1, 64>>>(zeroed<unsigned char>(64), zeroed(16), false);
}
SCENARIO(bytes_packed_after_a_barrier) {
  pack_bytes<<<1, 64>>>(zeroed<unsigned char>(64), zeroed(16), true);
}

// -- bytes_as_flags
__global__ void visit_once(bool* is_visited, int count) {
  const int node = (blockIdx.x * blockDim.x + threadIdx.x) * 7 % count;
  if (!is_visited[node]) is_visited[node] = true;  // warning: data-race; help: harmless if
}
SCENARIO(bytes_as_flags) {
  visit_once<<<4, 256>>>(zeroed<bool>(101), 101);
  visit_once<<<400, 256>>>(zeroed<bool>(90'001), 90'001);
}
