// run also with: -G
// Correct kernels whose threads work together through atomics, flags and the library's barriers.
#include <cooperative_groups.h>

#include <cuda/barrier>
#include <cuda/semaphore>

#include "scenario.cuh"

__global__ void scan_by_looking_back(volatile int* states, int* out) {
  __shared__ int before;
  if (threadIdx.x == 0) {
    int state = 1;
    while (blockIdx.x > 0 && (state = states[blockIdx.x - 1]) == 0) {
    }
    before = state >> 1;
    states[blockIdx.x] = (before + blockDim.x) << 1 | 1;
  }
  __syncthreads();
  out[blockIdx.x * blockDim.x + threadIdx.x] = before + threadIdx.x;
}
SCENARIO(flag_and_value_in_one_word) {
  int* out = zeroed(9 * 64);
  scan_by_looking_back<<<9, 64>>>(zeroed(9), out);
  EXPECT(fetched(out + 575) == 575);
}

__global__ void serve_in_turn(int* tickets, volatile int* serving, int* sum) {
  const int ticket = atomicAdd(tickets, 1);
  while (*serving != ticket) {
  }
  __threadfence();
  *sum += ticket;
  __threadfence();
  *serving = ticket + 1;
}
SCENARIO(ticket_lock) {
  int* sum = zeroed(1);
  serve_in_turn<<<3, 10>>>(zeroed(1), zeroed(1), sum);
  EXPECT(fetched(sum) == 435);
}

__global__ void move_money(int* locks, int* accounts) {
  const int from = threadIdx.x % 5, to = (from + 1 + blockIdx.x) % 5;
  for (const int lock : {min(from, to), max(from, to)}) {
    while (atomicExch(locks + lock, 1) == 1) {
    }
  }
  __threadfence();
  accounts[from] -= 3;
  accounts[to] += 3;
  __threadfence();
  atomicExch(locks + to, 0);
  atomicExch(locks + from, 0);
}
SCENARIO(two_locks_at_once) {
  move_money<<<3, 40>>>(zeroed(5), zeroed(5));
}

__global__ void lock_within_block(int* out) {
  __shared__ int lock, sum;
  if (threadIdx.x == 0) lock = sum = 0;
  __syncthreads();
  while (atomicCAS_block(&lock, 0, 1) != 0) {
  }
  __threadfence_block();
  ++sum;
  __threadfence_block();
  atomicExch_block(&lock, 0);
  __syncthreads();
  if (threadIdx.x == 0) out[blockIdx.x] = sum;
}
SCENARIO(lock_in_shared_memory) {
  int* out = zeroed(3);
  lock_within_block<<<3, 70>>>(out);
  EXPECT(fetched(out + 2) == 70);
}

__global__ void insert_keys(int* table, int size) {
  const int key = 1 + (blockIdx.x * blockDim.x + threadIdx.x) % 50;
  for (int slot = key * 7 % size;; slot = (slot + 1) % size) {
    int present = table[slot];
    if (present == 0) present = atomicCAS(table + slot, 0, key);
    if (present == 0 || present == key) return;
  }
}
SCENARIO(hash_table) {
  insert_keys<<<3, 64>>>(zeroed(63), 63);
}

__global__ void relax_edges(int* distances, int* has_changed, int count) {
  const int from = (blockIdx.x * blockDim.x + threadIdx.x) % count, to = (from * 5 + 1) % count;
  const int through = distances[from] - 1;
  if (through < distances[to] && atomicMin(distances + to, through) > through) *has_changed = 1;
}
SCENARIO(shortest_paths) {
  relax_edges<<<3, 64>>>(zeroed(100), zeroed(1), 100);
}

__global__ void keep_odd(int* kept, int* count) {
  const unsigned lanes = __ballot_sync(0xffffffff, threadIdx.x % 2);
  int first = 0;
  if (threadIdx.x % 32 == 0) first = atomicAdd(count, __popc(lanes));
  first = __shfl_sync(0xffffffff, first, 0);
  if (threadIdx.x % 2) kept[first + __popc(lanes & ((1U << threadIdx.x % 32) - 1))] = threadIdx.x;
}
SCENARIO(one_atomic_for_a_warp) {
  keep_odd<<<3, 64>>>(zeroed(96), zeroed(1));
}

__global__ void sum_and_reset(volatile int* parts, unsigned* done, int* total) {
  __shared__ bool is_last;
  if (threadIdx.x == 3) parts[blockIdx.x] = 2;
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) is_last = atomicAdd(done, 1) == gridDim.x - 1;
  __syncthreads();
  if (!is_last) return;
  if (threadIdx.x < gridDim.x) atomicAdd(total, parts[threadIdx.x]);
  if (threadIdx.x == 40) *done = 0;
}
SCENARIO(every_thread_fences_and_one_counts) {
  int* total = zeroed(1);
  sum_and_reset<<<60, 64>>>(zeroed(60), zeroed<unsigned>(1), total);
  EXPECT(fetched(total) == 120);
}

__global__ void stop_when_found(volatile int* is_found, const int* values) {
  __shared__ int stops;
  if (threadIdx.x == 0) stops = *is_found;
  __syncthreads();
  if (!stops && blockIdx.x == 1 && values[threadIdx.x] == 0) *is_found = 1;
}
SCENARIO(one_thread_fetches_the_flag) {
  stop_when_found<<<4, 64>>>(zeroed(1), zeroed(64));
}

__global__ void produce_and_consume(int* out) {
  __shared__ int box[32];
  for (int round = 0; round < 3; ++round) {
    if (threadIdx.x < 32) {
      box[threadIdx.x] = round;
      asm volatile("bar.arrive 1, 64;" ::: "memory");
      asm volatile("bar.sync 2, 64;" ::: "memory");
    } else if (threadIdx.x < 64) {
      asm volatile("bar.sync 1, 64;" ::: "memory");
      out[threadIdx.x] += box[63 - threadIdx.x];
      asm volatile("bar.arrive 2, 64;" ::: "memory");
    }
  }
  __syncthreads();
}
SCENARIO(named_barriers) {
  int* out = zeroed(64);
  produce_and_consume<<<1, 96>>>(out);
  EXPECT(fetched(out + 40) == 3);
}

#pragma nv_diag_suppress static_var_with_dynamic_init
__global__ void rotate_behind_barriers(int* out) {
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  __shared__ int ring[96];
  if (threadIdx.x == 0) init(&barrier, blockDim.x);
  __syncthreads();
  int value = threadIdx.x;
  for (int round = 0; round < 3; ++round) {
    ring[threadIdx.x] = value;
    barrier.arrive_and_wait();
    value = ring[(threadIdx.x + 33) % 96];
    barrier.arrive_and_wait();
  }
  out[threadIdx.x] = value;
}
SCENARIO(barrier_of_the_library) {
  int* out = zeroed(96);
  rotate_behind_barriers<<<1, 96>>>(out);
  EXPECT(fetched(out) == 3);
}

__device__ cuda::binary_semaphore<cuda::thread_scope_device> permit{1};
__global__ void count_with_permit(int* count) {
  permit.acquire();
  ++*count;
  permit.release();
}
SCENARIO(semaphore_of_the_library) {
  int* count = zeroed(1);
  count_with_permit<<<3, 5>>>(count);
  EXPECT(fetched(count) == 15);
}

__global__ void sum_in_tiles(int* out) {
  __shared__ int sums[64];
  const auto tile = cooperative_groups::tiled_partition<8>(cooperative_groups::this_thread_block());
  sums[threadIdx.x] = 1;
  for (int half = 4; half > 0; half /= 2) {
    tile.sync();
    if (tile.thread_rank() < half) sums[threadIdx.x] += sums[threadIdx.x + half];
  }
  if (tile.thread_rank() == 0) out[threadIdx.x / 8] = sums[threadIdx.x];
}
SCENARIO(tiles_of_a_warp) {
  int* out = zeroed(8);
  sum_in_tiles<<<1, 64>>>(out);
  EXPECT(fetched(out + 7) == 8);
}
