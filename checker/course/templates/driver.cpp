#include "driver.hpp"

void calibrate(const float* readings, float* calibrated, int reading_count, float offset);

static void calibrate_log_of(int reading_count) {
  const std::vector<float> readings = driver::random_values<float>(reading_count, -20.0f, 40.0f);
  std::vector<float> calibrated = driver::blank<float>(reading_count);
  calibrate(readings.data(), calibrated.data(), reading_count, driver::random_value<float>(1.0f, 3.0f));
  driver::hand_over("calibrated", calibrated, {.tolerance = 1e-6});
}

TEST_CASE("a log of a thousand readings") {
  calibrate_log_of(1000);
}
TEST_CASE("a log one reading longer than a block") {
  calibrate_log_of(257);
}
TEST_CASE("a single reading") {
  calibrate_log_of(1);
}
