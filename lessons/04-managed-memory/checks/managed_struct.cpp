#include "driver.hpp"

void chart_harbour(const float* measured, float* charted, int depth_count, float tide);

static void chart_survey_of(int depth_count) {
  const std::vector<float> measured = driver::random_values<float>(depth_count, 5.0f, 30.0f);
  std::vector<float> charted = driver::blank<float>(depth_count);
  chart_harbour(measured.data(), charted.data(), depth_count, driver::random_value<float>(1.0f, 4.0f));
  driver::hand_over("charted", charted, {.tolerance = 1e-6});
}

TEST_CASE("a survey one depth larger than a block") {
  chart_survey_of(257);
}

TEST_CASE("a survey of 2003 depths") {
  chart_survey_of(2003);
}

TEST_CASE("a single depth") {
  chart_survey_of(1);
}
TEST_CASE("a survey of 300,007 depths") {
  driver::mark_large();
  chart_survey_of(300007);
}
