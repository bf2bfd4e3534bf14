#include "driver.hpp"

void total_distances(float** host_trips, const int* host_trip_counts, float* host_totals, int courier_count);

static void total_for(const std::vector<int>& trip_counts) {
  std::vector<std::vector<float>> rows;
  for (const int trip_count : trip_counts) rows.push_back(driver::random_values<float>(trip_count, 0.5f, 30.0f));
  std::vector<float*> table;
  for (std::vector<float>& row : rows) table.push_back(row.data());
  const std::vector<float*> table_before = table;
  std::vector<float> totals = driver::blank<float>(rows.size());
  total_distances(table.data(), trip_counts.data(), totals.data(), static_cast<int>(rows.size()));
  driver::hand_over("host_totals", totals, {.tolerance = 1e-4});
  driver::hand_over_value("host_trips still points to the host's rows", table == table_before);
}

TEST_CASE("five couriers, busy and idle") {
  total_for({12, 1, 257, 40, 7});
}
TEST_CASE("a single courier") {
  total_for({3});
}

TEST_CASE("a fleet of 257 couriers") {
  std::vector<int> trip_counts;
  for (int courier = 0; courier < 257; ++courier) trip_counts.push_back(2 + courier % 7);
  total_for(trip_counts);
}
TEST_CASE("a fleet of 1031 couriers, one of them tireless") {
  driver::mark_large();
  std::vector<int> trip_counts(1031, 1);
  trip_counts[7] = 1031;
  total_for(trip_counts);
}
