#include "driver.hpp"

void amplify_left(float* stereo, int sample_count, float gain);

static void amplify_interview_of(int sample_count) {
  std::vector<float> stereo = driver::random_values<float>(2 * sample_count, -1.0f, 1.0f);
  amplify_left(stereo.data(), sample_count, driver::random_value<float>(1.5f, 3.0f));
  driver::hand_over("stereo", stereo, {.tolerance = 1e-6});
}

TEST_CASE("an interview one sample longer than a block") {
  amplify_interview_of(257);
}

TEST_CASE("an interview of several pages") {
  amplify_interview_of(4999);
}

TEST_CASE("a single sample") {
  amplify_interview_of(1);
}
TEST_CASE("an interview of 300,007 samples") {
  driver::mark_large();
  amplify_interview_of(300007);
}
