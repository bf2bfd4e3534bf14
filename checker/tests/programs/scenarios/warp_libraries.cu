// run also with: -G
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include <cub/block/block_load.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cuda/atomic>

#include "scenario.cuh"

namespace cg = cooperative_groups;

template <typename T>
using Atomic = cuda::atomic_ref<T, cuda::thread_scope_device>;

template <typename T>
T* unwritten(size_t count) {
  T* memory = nullptr;
  cudaMalloc(&memory, count * sizeof(T));
  return memory;
}

// -- narrow_atomic_past_the_end
template <typename T>
__global__ void count_up(T* counts, int count, int rounds) {
  Atomic<T> own(counts[threadIdx.x % count]);
  if (threadIdx.x < count) own.store(250);  // error: out-of-bounds
  __syncthreads();
  for (int round = 0; round < rounds; ++round) own.fetch_add(1);
}
SCENARIO(narrow_atomic_past_the_end) {
  count_up<<<1, 6>>>(unwritten<unsigned char>(5), 6, 0);
}

SCENARIO(narrow_atomics_at_the_end_of_unwritten_memory) {
  auto* bytes = unwritten<unsigned char>(5);
  auto* shorts = unwritten<unsigned short>(3);
  count_up<<<1, 40>>>(bytes, 5, 3);
  count_up<<<1, 66>>>(shorts, 3, 3);
  for (int index = 0; index < 5; ++index) EXPECT(fetched(bytes + index) == (250 + 24) % 256);
  for (int index = 0; index < 3; ++index) EXPECT(fetched(shorts + index) == 250 + 66);
}

__device__ unsigned char marks[5];
__global__ void beside_plain_bytes(unsigned char* bytes, int* out) {
  __shared__ unsigned char flags[3];
  if (threadIdx.x == 32) bytes[1] = 7;
  if (threadIdx.x != 0) return;
  Atomic<unsigned char> flag(flags[2]), own(bytes[2]);
  flag.store(1);
  Atomic<unsigned char>(marks[4]).store(1);
  own.store(2);
  unsigned char expected = 2;
  *out = own.compare_exchange_strong(expected, 4) + own.load() + flag.exchange(0);
}
SCENARIO(narrow_atomic_beside_another_threads_byte) {
  auto* bytes = unwritten<unsigned char>(3);
  int* out = zeroed(1);
  beside_plain_bytes<<<1, 64>>>(bytes, out);
  EXPECT(fetched(out) == 6 && fetched(bytes + 1) == 7);
}

__global__ void add_to_byte(unsigned char* byte) {
  Atomic<unsigned char>(*byte).fetch_add(1);
}
SCENARIO(cannot_see_a_narrow_update_of_an_unwritten_byte) {
  add_to_byte<<<1, 1>>>(unwritten<unsigned char>(1));
}

// -- narrow_atomic_loads_unwritten_byte
__global__ void peek(unsigned char* bytes, int* out) {
  bytes[0] = 0;
  *out = Atomic<unsigned char>(bytes[1]).load() + 1;  // error: uninitialized-read
}
SCENARIO(narrow_atomic_loads_unwritten_byte) {
  peek<<<1, 1>>>(unwritten<unsigned char>(2), zeroed(1));
}

__global__ void partial_warps(const int* in, int* out, int count) {
  using Reduce = cub::BlockReduce<int, 80>;
  using Scan = cub::BlockScan<int, 80>;
  __shared__ Reduce::TempStorage for_reduce;
  __shared__ Scan::TempStorage for_scan;
  __shared__ cub::WarpReduce<int>::TempStorage for_warps[3];
  const int block_sum = Reduce(for_reduce).Sum(1);
  const int warp_sum = cub::WarpReduce<int>(for_warps[threadIdx.x / 32]).Sum(1, threadIdx.x < 64 ? 32 : 16);
  if (threadIdx.x == 0) atomicAdd(out, block_sum);
  if (threadIdx.x % 32 == 0) atomicAdd(out, warp_sum);

  int items[2];
  cub::LoadDirectBlocked(threadIdx.x, in, items, count);
  Scan(for_scan).InclusiveSum(items, items);
  if (2 * threadIdx.x + 1 == count - 1) atomicAdd(out, items[1] + count);

  if (threadIdx.x % 3 != 0) return;
  const cg::coalesced_group group = cg::coalesced_threads();
  const int group_sum = cg::reduce(group, 1, cg::plus<int>());
  if (cg::inclusive_scan(group, 1) == group.size()) atomicAdd(out, group_sum);
}
SCENARIO(libraries_reduce_partial_warps) {
  int* out = zeroed(1);
  partial_warps<<<1, 80>>>(zeroed(50), out, 50);
  EXPECT(fetched(out) == 80 + 80 + 50 + 27);
}
