#include "driver.hpp"

float play_backwards(const float* clip, float* effect, int sample_count);

static void play_clip_of(int sample_count) {
  const std::vector<float> clip = driver::random_values<float>(sample_count, -1.0f, 1.0f);
  std::vector<float> effect = driver::blank<float>(sample_count);
  const float loudest = play_backwards(clip.data(), effect.data(), sample_count);
  driver::hand_over("effect", effect, {.tolerance = 1e-5});
  driver::hand_over_value("loudest", loudest, {.tolerance = 1e-5});
}

TEST_CASE("a clip of 4099 samples") {
  play_clip_of(4099);
}
TEST_CASE("a clip one sample longer than a block") {
  play_clip_of(257);
}
TEST_CASE("a single sample") {
  play_clip_of(1);
}
TEST_CASE("a clip of 300,007 samples") {
  driver::mark_large();
  play_clip_of(300007);
}
