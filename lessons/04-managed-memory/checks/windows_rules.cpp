#include "driver.hpp"

void darken_sheet(float* front, float* back, int pixel_count);

static void darken_sheet_of(int pixel_count) {
  std::vector<float> front = driver::random_values<float>(pixel_count, 0.1f, 0.9f);
  std::vector<float> back = driver::random_values<float>(pixel_count, 0.1f, 0.9f);
  darken_sheet(front.data(), back.data(), pixel_count);
  driver::hand_over("front", front, {.tolerance = 1e-6});
  driver::hand_over("back", back, {.tolerance = 1e-6});
}

TEST_CASE("a sheet of 3001 pixels a side") {
  darken_sheet_of(3001);
}

TEST_CASE("a sheet one pixel larger than a block") {
  darken_sheet_of(257);
}

TEST_CASE("a single pixel a side") {
  darken_sheet_of(1);
}
TEST_CASE("a sheet of 150,001 pixels a side") {
  driver::mark_large();
  darken_sheet_of(150001);
}
