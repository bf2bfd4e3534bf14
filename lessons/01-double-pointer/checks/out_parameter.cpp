#include "driver.hpp"

void reset_at_dawn(float* host_readings, int reading_count, float ground_temperature);

static void reset_mast_of(int reading_count) {
  std::vector<float> readings = driver::blank<float>(reading_count);
  reset_at_dawn(readings.data(), reading_count, driver::random_value<float>(5.0f, 25.0f));
  driver::hand_over("host_readings", readings, {.tolerance = 1e-5});
}

TEST_CASE("a mast with 256 readings") {
  reset_mast_of(256);
}
TEST_CASE("a mast with 613 readings") {
  reset_mast_of(613);
}
TEST_CASE("a mast with two readings") {
  reset_mast_of(2);
}
TEST_CASE("a sounding rocket with 300,007 readings") {
  driver::mark_large();
  reset_mast_of(300007);
}
