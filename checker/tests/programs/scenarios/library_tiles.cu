// run also with: -G
// Thrust and CUB compute with the unused end of a tile, which only the optimiser hides.
#include <thrust/device_vector.h>
#include <thrust/reduce.h>

#include <cub/block/block_load.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>

#include "scenario.cuh"

SCENARIO(thrust_reduces_by_key) {
  const thrust::device_vector<int> keys(5, 1), values(5, 2);
  thrust::device_vector<int> distinct_keys(5), sums(5);
  thrust::reduce_by_key(keys.begin(), keys.end(), values.begin(), distinct_keys.begin(), sums.begin());
  EXPECT(sums[0] == 10);
}

__global__ void scan_part_of_a_tile(int* values, int count) {
  using Load = cub::BlockLoad<int, 128, 4, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
  using Scan = cub::BlockScan<int, 128>;
  __shared__ Load::TempStorage load_storage;
  __shared__ Scan::TempStorage scan_storage;
  int items[4];
  Load(load_storage).Load(values, items, count);
  Scan(scan_storage).InclusiveSum(items, items);
  cub::StoreDirectBlocked(threadIdx.x, values, items, count);
}
SCENARIO(cub_scans_part_of_a_tile) {
  int* values = zeroed(401);
  cudaMemset(values, 1, 1);
  scan_part_of_a_tile<<<1, 128>>>(values, 401);
  EXPECT(fetched(values + 400) == 1);
}
