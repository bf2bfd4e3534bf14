#include "driver.hpp"

struct Track {
  float* samples;
  int sample_count;
  int too_loud_count;
};

void amplify_track(Track* host_track, float gain);

static void amplify_track_of(int sample_count) {
  std::vector<float> samples = driver::random_values<float>(sample_count, -1.0f, 1.0f);
  Track track{samples.data(), sample_count, 0};
  amplify_track(&track, driver::random_value<float>(1.5f, 2.5f));
  driver::hand_over_value("host_track->samples still points to the host's array", track.samples == samples.data());
  driver::hand_over("host_track->samples", samples, {.tolerance = 1e-6});
  driver::hand_over_value("host_track->too_loud_count", track.too_loud_count);
}

TEST_CASE("a track of 257 samples") {
  amplify_track_of(257);
}
TEST_CASE("a track of 2003 samples") {
  amplify_track_of(2003);
}
TEST_CASE("a single sample") {
  amplify_track_of(1);
}
TEST_CASE("a track of 300,007 samples") {
  driver::mark_large();
  amplify_track_of(300007);
}
