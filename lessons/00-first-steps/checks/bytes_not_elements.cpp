#include "driver.hpp"

void quieten(float* host_samples, int sample_count);

static void quieten_recording_of(int sample_count) {
  std::vector<float> samples = driver::random_values<float>(sample_count, -1.0f, 1.0f);
  quieten(samples.data(), sample_count);
  driver::hand_over("host_samples", samples, {.tolerance = 1e-6});
}

TEST_CASE("a recording of 1000 samples") {
  quieten_recording_of(1000);
}
TEST_CASE("a recording of 4099 samples") {
  quieten_recording_of(4099);
}
TEST_CASE("a single sample") {
  quieten_recording_of(1);
}
TEST_CASE("a recording of 300,007 samples") {
  driver::mark_large();
  quieten_recording_of(300007);
}
