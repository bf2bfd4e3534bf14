#include "check.cuh"
#include "driver.hpp"

void amplify(const float* recording, float* louder, size_t sample_count, float gain);

static void amplify_recording_of(size_t sample_count) {
  const std::vector<float> recording = driver::random_values<float>(sample_count, -1.0f, 1.0f);
  std::vector<float> louder = driver::blank<float>(sample_count);
  amplify(recording.data(), louder.data(), sample_count, driver::random_value<float>(2.0f, 4.0f));
  driver::hand_over("louder", louder, {.tolerance = 1e-6});
}

TEST_CASE("a recording larger than the card") {
  amplify_recording_of(70001);
}
TEST_CASE("another program holds most of the card") {
  void* held = nullptr;
  // So little is left that no fixed chunk both fits here and is large enough for the empty card.
  CUDA_CHECK(cudaMalloc(&held, 244 * 1024));
  amplify_recording_of(20011);
  cudaFree(held);
}
TEST_CASE("a recording that fits at once") {
  amplify_recording_of(257);
}
TEST_CASE("a single sample") {
  amplify_recording_of(1);
}
TEST_CASE("a long recording on a card with 4 MiB") {
  driver::mark_large();
  driver::use_card({.memory_bytes = 4 << 20});
  amplify_recording_of(300007);
}
