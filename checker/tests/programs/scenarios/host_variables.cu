// The host's local and static variables: their mistakes, and the correct code nearest to them.
#include <algorithm>
#include <array>
#include <string>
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

SCENARIO(copies_too_much_into_a_local) {
  float many[10] = {}, few[5];
  memcpy(few, many, sink + sizeof many);  // error: out-of-bounds; help: must hold all of it
}

SCENARIO(copies_more_each_round_from_a_static) {
  char copy[100];
  for (size_t size = 20; size <= sizeof scores + 1; ++size) memcpy(copy, scores, size);  // error: out-of-bounds
}

SCENARIO(wipes_out_the_call_stack) {
  int values[8];
  memset(values, 0, sink + 8 * sizeof values);  // error: out-of-bounds
}

SCENARIO(texts_outgrow_their_arrays) {
  static char name[12], word[8], joined[4] = "ab", scanned[4];
  sprintf(name, "result_%04d.txt", sink);               // error: out-of-bounds
  strcpy(word, std::string("too long!").c_str());       // error: out-of-bounds
  strcat(strcpy(joined, "ab"), sink == 0 ? word : "");  // error: out-of-bounds
  sscanf("1 apples", "%*d %s", scanned);                // error: out-of-bounds
}

SCENARIO(prints_over_the_call_stack) {
  char name[4];
  sprintf(name, "%0200d", sink);  // error: out-of-bounds
}

SCENARIO(fills_variables_to_their_ends_through_libraries) {
  char name[6], rest[3], long_text[1000];
  int table[3][4], count = 0;
  EXPECT(sprintf(name, "%05d", sink) == 5 && snprintf(name, sizeof name, "%09d", sink) == 9 && strlen(name) == 5);
  EXPECT(sprintf(long_text, "%0999d", sink) == 999 && strlen(long_text) == 999);
  EXPECT(sscanf("5% apple ]b", "%*d%% %n%5s %2[]b%]", &count, name, rest) == 2 && strcmp(rest, "]b") == 0);
  memset(table[0], 0, sink + sizeof table);
  for (int round = 0; round < 1'000'000; ++round) memcpy(table[round % 3], scores, sink + sizeof table[0]);
  EXPECT(fread(name, 1, sink + 100, fmemopen(rest, 2, "r")) == 2);
}

SCENARIO(cannot_see_a_late_overrun_by_a_call_that_was_right_before) {
  static char first[8], second[8], small[4];
  char copy[8];
  for (int round = 0; round < 20; ++round) memcpy(copy, round == 19 ? small : round % 2 ? first : second, sink + 8);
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

SCENARIO(uploads_the_pattern_after_any_kind_of_write) {
  int stored[4], from_file[4], copied[4], downloaded[4], by_thread[4], sorted[4] = {1, 2, ~0x01010101, ~0x01010101};
  for (int& value : stored) value = ~0x01010101;
  EXPECT(set_among(stored, 4) == 4);
  EXPECT(fread(from_file, 4, 4, fmemopen(stored, sizeof stored, "r")) == 4 && set_among(from_file, 4) == 4);
  memcpy(copied, stored, sink + sizeof copied);
  cudaMemcpy(downloaded, uploaded(stored, 4), sizeof downloaded, cudaMemcpyDeviceToHost);
  qsort(sorted, 4, 4, [](const void* a, const void* b) { return *(const int*)a - *(const int*)b; });
  std::thread([&] {
    int own[4];
    for (int index = 0; index < 4; ++index) own[index] = stored[index];
    EXPECT(set_among(own, 4) == 4);
    for (int index = 0; index < 4; ++index) by_thread[index] = stored[index];
  }).join();
  EXPECT(set_among(copied, 4) + set_among(downloaded, 4) + set_among(sorted, 4) + set_among(by_thread, 4) == 16);
}

#define FILLED_ON_ONE_LINE(name, count) \
  int name[count];                      \
  memset(name, 0xfe, sizeof name)
SCENARIO(sets_the_pattern_on_the_line_of_a_declaration) {
  FILLED_ON_ONE_LINE(values, 8);
  EXPECT(set_among(values, 8) == 8);
}
SCENARIO(sets_the_pattern_on_the_line_of_a_large_declaration) {
  FILLED_ON_ONE_LINE(values, 5000);
  EXPECT(set_among(values, 5000) == 5000);
}

// -- uploads_structs_with_a_member_unset
struct Body {
  char tag;
  double position;
  int number;
  float mass;
};
__global__ void test_masses(const Body* bodies, int* total) {
  if (bodies[threadIdx.x].mass > 0) atomicAdd(total, 1);  // error: uninitialized-read
}
SCENARIO(uploads_structs_with_a_member_unset) {
  std::array<Body, 8> bodies;
  for (Body& body : bodies) body.tag = 'a', body.position = body.number = 1;
  test_masses<<<1, 1>>>(uploaded(&bodies[5], 3), zeroed(1));
}
SCENARIO(uploads_structs_whose_unset_members_are_not_used) {
  Body bodies[8];
  for (Body& body : bodies) body.mass = 1;
  test_masses<<<1, 8>>>(uploaded(bodies, 8), zeroed(1));
}

__global__ void test_mass(Body body, int* total) {
  if (body.mass > 0) atomicAdd(total, 1);
}
SCENARIO(cannot_see_an_unset_member_of_a_kernels_argument) {
  Body body;
  body.number = 1;
  test_mass<<<1, 1>>>(body, zeroed(1));
}

void point_to_a_local(const int** pointer) {
  const int values[16] = {1};
  *pointer = values;
}
SCENARIO(cannot_see_an_upload_from_a_function_that_has_returned) {
  const int* values = nullptr;
  point_to_a_local(&values);
  uploaded(values, 16);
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
