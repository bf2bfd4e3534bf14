#include "scenario.cuh"

// -- float_sum_never_cleared
__global__ void add_floats(const float* in, float* out) {
  float sum;
  for (int index = 0; index < 8; ++index) sum += in[index];  // error: uninitialized-read
  *out = sum;
}
SCENARIO(float_sum_never_cleared) {
  float* out = zeroed<float>(1);
  add_floats<<<1, 1>>>(zeroed<float>(8), out);
  const float sum = fetched(out);
  cudaDeviceReset();
  EXPECT(sum == 0);
}

// -- int_sum_never_cleared
__global__ void count_zeros(const int* in, int* out) {
  int counts[2];
  for (int index = 0; index < 8; ++index) counts[index % 2] += in[index] == 0;  // error: uninitialized-read
  *out = counts[0] + counts[1];
}
SCENARIO(int_sum_never_cleared) {
  int* out = zeroed(1);
  count_zeros<<<1, 1>>>(zeroed(8), out);
  const int zeros = fetched(out);
  cudaDeviceReset();
  EXPECT(zeros == 8);
}

__global__ void fill_one_too_many(const int* in, int* out) {
  int window[4];
  for (int index = 0; index <= 4; ++index) window[index] = in[index] + 1;
  *out = window[1];
}
SCENARIO(cannot_see_an_erased_mistake_that_leaves_the_result_right) {
  int* out = zeroed(1);
  fill_one_too_many<<<1, 1>>>(zeroed(5), out);
  EXPECT(fetched(out) == 1);
}

__global__ void find_positive(const int* in, int count, int* out) {
  int position;
  for (int index = 0; index < count; ++index) {
    if (in[index] > 0) position = index;
  }
  *out = position;
}
SCENARIO(cannot_see_an_unset_local_that_is_only_stored) {
  int* out = zeroed(1);
  find_positive<<<1, 1>>>(zeroed(8), 8, out);
  fetched(out);
}
