// The host's local and static variables: their mistakes, and the correct code nearest to them.
#include <algorithm>
#include <array>
#include <thread>

#include "scenario.cuh"

int sink;
int scores[10];

SCENARIO(writes_past_a_local_array) {
  int values[7];
  for (int index = 0; index <= 7; ++index) values[index] = index;  // error: out-of-bounds; help: `n - 1`
}

SCENARIO(reads_before_a_static_array) {
  for (int index = 0; index < 10; ++index) sink += scores[index - 1];  // error: out-of-bounds; help: negative
}

SCENARIO(reads_past_a_constant_array) {
  const float weights[5] = {1, 2, 3, 4, 5};
  for (unsigned index = 0; index <= 5; ++index) sink += weights[index] > 0;  // error: out-of-bounds
}

SCENARIO(reads_a_column_too_many) {
  double table[3][4] = {};
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column <= 4; ++column) sink += table[row][column] > 0;  // error: out-of-bounds
  }
}

SCENARIO(writes_left_of_a_table) {
  static float table[3][4];
  for (int row = 0; row < 3; ++row) table[row][sink - 1] = 1;  // error: out-of-bounds; help: negative
}

SCENARIO(swaps_rows_and_columns) {
  static char table[2][6];
  for (int row = 0; row < 6; ++row) {
    for (int column = 0; column < 2; ++column) sink += table[row][column];  // error: out-of-bounds
  }
}

SCENARIO(reads_past_an_array_of_structs) {
  float3 points[4] = {};
  for (size_t index = 0; index < 4; ++index) sink += points[index + 1].z > 0;  // error: out-of-bounds
}

// -- overruns_in_a_function_that_takes_rows
void add_rows(int rows[][4], int count) {
  for (int row = 0; row < count; ++row) sink += rows[row][4];  // error: out-of-bounds
}
SCENARIO(overruns_in_a_function_that_takes_rows) {
  int rows[2][4] = {};
  add_rows(rows, 2);
}

SCENARIO(reads_past_an_array_of_variable_length) {
  const int count = 5 + sink;
  int values[count], table[count][count];
  for (int index = 0; index < count * count; ++index) values[index % count] = table[0][index] = 1;
  for (int index = 0; index <= count; ++index) sink += values[index];  // error: out-of-bounds
}

SCENARIO(index_far_away) {
  int values[4] = {};
  const unsigned below_zero = sink - 1;
  sink = values[below_zero * 1000L];  // error: out-of-bounds
}

void fill_flat(int rows[][4], int count) {
  for (int index = 0; index < count; ++index) rows[0][index] = index;
}
SCENARIO(indexes_tables_through_their_first_row) {
  static int large[2000][1000];
  for (int index = 0; index < 2000 * 1000; ++index) large[0][index] = sink;
  int before[4] = {}, table[3][4], after[4] = {};
  fill_flat(table, 12);
  for (int index = 0; index < 12; ++index) sink += table[0][index] + table[2][-index / 2] + before[0] + after[0];
  fill_flat(new int[1000][4], 4000);
  std::thread([&] { fill_flat(table, 12); }).join();
  EXPECT(table[2][3] == 11);
}

float3 flat_points[3][2], point_beside;
int flat_numbers[3][4], numbers_beside[4], flat_counts[3][4], count_beside;
SCENARIO(uses_what_lies_beside_a_flattened_table) {
  for (int index = 0; index < 6; ++index) point_beside = flat_points[0][index];
  for (int index = 0; index < 12; index += 4) memcpy(&flat_numbers[0][index], numbers_beside, 16 + sink);
  for (int index = 0; index < 12; ++index) {
    const int* count = &flat_counts[0][index];
    count_beside += *count;
  }
  float table[3][4] = {};
  for (int index = 0; index < 12; ++index) EXPECT(std::max(table[0][index], 1.0f) == 1);
}

int before_the_ranks, ranks[1];
SCENARIO(counts_from_one_beside_another_variable) {
  const int* from_one = &ranks[sink - 1];
  before_the_ranks += from_one[1];
}

SCENARIO(takes_addresses_beyond_an_array) {
  int values[6] = {3, 1, 2}, next = 0;
  const int count = 6 + sink;
  std::sort(&values[0], &values[count]);
  const int* from_one = &values[sink - 1];
  next += from_one[6] + *&next;
  EXPECT(next == 3);
  struct Message {
    int length;
    char text[1];
  };
  auto* message = static_cast<Message*>(malloc(sizeof(Message) + 20));
  for (int index = 0; index < 20; ++index) message->text[index] = 'a';
}

void fill(int* values, int count) {
  for (int index = 0; index < count; ++index) sink += values[index];
}
SCENARIO(cannot_see_a_variable_left_through_a_pointer) {
  int values[8] = {};
  fill(values, 9);
  std::array<int, 8> wrapped{};
  sink = wrapped[8];
}

SCENARIO(cannot_see_a_host_index_that_stays_in_its_variable) {
  int table[2][4] = {};
  sink = table[0][4 + sink];
}

template <typename T>
T* uploaded(const T* values, int count) {
  T* copy = nullptr;
  cudaMalloc(&copy, count * sizeof(T));
  cudaMemcpy(copy, values, count * sizeof(T), cudaMemcpyHostToDevice);
  return copy;
}

// -- uploads_a_local_with_its_last_element_unset
__global__ void test_floats(const float* values, int* total) {
  if (values[threadIdx.x] > 0) atomicAdd(total, 1);  // error: uninitialized-read; help: a local variable
}
SCENARIO(uploads_a_local_with_its_last_element_unset) {
  float values[32];
  for (int index = 0; index < 31; ++index) values[index] = index;
  test_floats<<<1, 32>>>(uploaded(values, 32), zeroed(1));
}

// -- uploads_a_sum_that_was_never_set
__global__ void count_into(int* total) {
  atomicAdd(total, 1);  // error: uninitialized-read
}
SCENARIO(uploads_a_sum_that_was_never_set) {
  int total;
  count_into<<<1, 32>>>(uploaded(&total, 1));
}

// -- uploads_half_of_a_large_local
__global__ void test_last(const int* values, int* total) {
  if (values[49999] > 0) atomicAdd(total, 1);  // error: uninitialized-read
}
SCENARIO(uploads_half_of_a_large_local) {
  int values[100][500];
  memset(values, 0, sizeof values / 2);
  test_last<<<1, 1>>>(uploaded(&values[0][0], 50000), zeroed(1));
}

template <typename T>
__global__ void count_set(const T* values, int count, int* total) {
  for (int index = threadIdx.x; index < count; index += blockDim.x) {
    if (values[index] != 0) atomicAdd(total, 1);
  }
}
template <typename T>
int set_among(const T* values, int count) {
  int* total = zeroed(1);
  count_set<<<1, 32>>>(uploaded(values, count), count, total);
  return fetched(total);
}

SCENARIO(uploads_values_that_look_unwritten) {
  unsigned char pixels[16];
  unsigned masks[4];
  int edge_cases[3] = {0, ~0x01010101, -1};
  for (unsigned char& pixel : pixels) pixel = 254;
  for (unsigned& mask : masks) mask = 0xfefefefe;
  EXPECT(set_among(pixels, 16) == 16 && set_among(masks, 4) == 4 && set_among(edge_cases, 3) == 2);
  int distances[50000];
  memset(distances, 0xfe, sizeof distances);
  EXPECT(set_among(distances, 50000) == 50000);
}

SCENARIO(uploads_an_unwritten_local_that_the_kernel_fills) {
  float results[32];
  float* device_results = uploaded(results, 32);
  cudaMemset(device_results, 0, 16 * sizeof(float));
  int* total = zeroed(1);
  count_set<<<1, 32>>>(device_results, 16, total);
  cudaMemcpy(results, device_results, sizeof results, cudaMemcpyDeviceToHost);
}

SCENARIO(cannot_see_unwritten_locals_that_a_program_might_have_set) {
  char text[8];
  unsigned masks[4];
  int values[2];
  values[0] = 1;
  EXPECT(set_among(text, 8) + set_among(masks, 4) + set_among(values, 2) > 0);
}
