#include "driver.hpp"

void convert_readings(const float* fahrenheit, float* celsius, int station_count);

static void convert_readings_of(int station_count) {
  const std::vector<float> fahrenheit = driver::random_values<float>(station_count, 0.0f, 110.0f);
  std::vector<float> celsius = driver::blank<float>(station_count);
  convert_readings(fahrenheit.data(), celsius.data(), station_count);
  driver::hand_over("celsius", celsius, {.tolerance = 1e-4});
}

TEST_CASE("1025 stations") {
  convert_readings_of(1025);
}
TEST_CASE("exactly 1024 stations") {
  convert_readings_of(1024);
}
TEST_CASE("70,001 stations") {
  convert_readings_of(70001);
}
TEST_CASE("a single station") {
  convert_readings_of(1);
}
TEST_CASE("no stations") {
  convert_readings_of(0);
}
TEST_CASE("over two million stations") {
  driver::mark_large();
  convert_readings_of(2200003);
}
