#include <algorithm>
#include <cstring>

#include "driver.hpp"

void process_frame(int pixel_count);

static std::vector<float> scene;
static std::vector<float> display;

void capture_frame(float* pixels, int pixel_count) {
  std::memcpy(pixels, scene.data(), std::min<std::size_t>(pixel_count, scene.size()) * sizeof(float));
}

void show_frame(const float* pixels, int pixel_count) {
  std::memcpy(display.data(), pixels, std::min<std::size_t>(pixel_count, display.size()) * sizeof(float));
}

static void process_frame_of(int pixel_count) {
  scene = driver::random_values<float>(pixel_count, 250.0f, 400.0f);
  display = driver::blank<float>(pixel_count);
  process_frame(pixel_count);
  driver::hand_over("display", display, {.tolerance = 1e-4});
}

TEST_CASE("a frame one pixel larger than a block") {
  process_frame_of(257);
}

TEST_CASE("a frame of 4999 pixels") {
  process_frame_of(4999);
}

TEST_CASE("a single pixel") {
  process_frame_of(1);
}
TEST_CASE("a frame of 300,007 pixels") {
  driver::mark_large();
  process_frame_of(300007);
}
