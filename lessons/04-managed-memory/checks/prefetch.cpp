#include "driver.hpp"

void run_drought(float* plots, int plot_count, int day_count);

static void run_drought_on(int plot_count, int day_count) {
  std::vector<float> plots = driver::random_values<float>(plot_count, 2.0f, 40.0f);
  run_drought(plots.data(), plot_count, day_count);
  driver::hand_over("plots", plots, {.tolerance = 1e-4});
}

TEST_CASE("a week on a large farm") {
  run_drought_on(16411, 7);
}

TEST_CASE("three days on 257 plots") {
  run_drought_on(257, 3);
}

TEST_CASE("one day on a single plot") {
  run_drought_on(1, 1);
}
TEST_CASE("one day on 300,007 plots") {
  driver::mark_large();
  run_drought_on(300007, 1);
}
