#include "driver.hpp"

void find_gusts(const float* knots, float* gusts, int minute_count, int sensor_count);

static void find_gusts_in(int minute_count, int sensor_count) {
  const std::vector<float> knots = driver::random_values<float>(minute_count * sensor_count, 1.0f, 60.0f);
  std::vector<float> gusts = driver::blank<float>(minute_count);
  find_gusts(knots.data(), gusts.data(), minute_count, sensor_count);
  driver::hand_over("gusts", gusts, {.tolerance = 1e-5});
}

TEST_CASE("five minutes of 257 sensors") {
  find_gusts_in(5, 257);
}

TEST_CASE("one minute of 1031 sensors") {
  find_gusts_in(1, 1031);
}

TEST_CASE("three minutes of a single sensor") {
  find_gusts_in(3, 1);
}
TEST_CASE("one minute of 300,007 sensors") {
  driver::mark_large();
  find_gusts_in(1, 300007);
}
