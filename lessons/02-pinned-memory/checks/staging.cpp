#include "driver.hpp"

void calibrate_log(const float* host_log, float* host_calibrated, int reading_count);

static void calibrate_log_of(int reading_count) {
  const std::vector<float> readings = driver::random_values<float>(reading_count, -5.0f, 5.0f);
  std::vector<float> calibrated = driver::blank<float>(reading_count);
  calibrate_log(readings.data(), calibrated.data(), reading_count);
  driver::hand_over("host_calibrated", calibrated, {.tolerance = 1e-5});
}

TEST_CASE("a log of two and a half times the budget") {
  calibrate_log_of(40961);
}
TEST_CASE("a log one reading over the budget") {
  calibrate_log_of(16385);
}
TEST_CASE("a single reading") {
  calibrate_log_of(1);
}
TEST_CASE("a log of 300,007 readings") {
  driver::mark_large();
  calibrate_log_of(300007);
}
