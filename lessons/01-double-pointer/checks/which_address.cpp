#include "driver.hpp"

int count_bicycles(const int* host_counts, int station_count);

static void count_at(int station_count) {
  const std::vector<int> counts = driver::random_values<int>(station_count, 10, 9000);
  driver::hand_over_value("total", count_bicycles(counts.data(), station_count));
}

TEST_CASE("a city with 257 stations") {
  count_at(257);
}
TEST_CASE("a country with 2003 stations") {
  count_at(2003);
}
TEST_CASE("a village with two stations") {
  count_at(2);
}
TEST_CASE("a continent with 100,003 stations") {
  driver::mark_large();
  count_at(100003);
}
