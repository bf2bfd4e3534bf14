#include "driver.hpp"

void bounce_balls(const float* heights, float* distances, int ball_count);

static void bounce(int ball_count) {
  const std::vector<float> heights = driver::random_values<float>(ball_count, 2.0f, 100.0f);
  std::vector<float> distances = driver::blank<float>(ball_count);
  bounce_balls(heights.data(), distances.data(), ball_count);
  driver::hand_over("distances", distances, {.tolerance = 1e-5});
}

TEST_CASE("200 balls") {
  bounce(200);
}
TEST_CASE("521 balls") {
  bounce(521);
}
TEST_CASE("a single ball") {
  bounce(1);
}
TEST_CASE("200 balls on a card with 192 MiB") {
  driver::use_card({.memory_bytes = 192 << 20});
  bounce(200);
}
TEST_CASE("2053 balls") {
  driver::mark_large();
  bounce(2053);
}
