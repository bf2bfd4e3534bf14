#include "driver.hpp"

void convert_readings(const float* host_celsius, float* host_fahrenheit, int reading_count);

static void convert(int reading_count) {
  const std::vector<float> celsius = driver::random_values<float>(reading_count, -10.0f, 45.0f);
  std::vector<float> fahrenheit = driver::blank<float>(reading_count);
  convert_readings(celsius.data(), fahrenheit.data(), reading_count);
  driver::hand_over("host_fahrenheit", fahrenheit, {.tolerance = 1e-5});
}

TEST_CASE("a year of 365 readings") {
  convert(365);
}
TEST_CASE("more readings than a block has threads") {
  convert(4099);
}
TEST_CASE("a single reading") {
  convert(1);
}
TEST_CASE("over a million readings") {
  driver::mark_large();
  convert(1048583);
}
