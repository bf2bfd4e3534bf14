#include "driver.hpp"

void convert_frame(const float* frame, std::size_t frame_pitch, float* metres, int width, int height);

static void convert_frame_of(int width, int height, int padding) {
  const int row_step = width + padding;
  const std::vector<float> frame = driver::random_values<float>(row_step * height, 300.0f, 8000.0f);
  std::vector<float> metres = driver::blank<float>(width * height);
  convert_frame(frame.data(), row_step * sizeof(float), metres.data(), width, height);
  driver::hand_over("metres", metres, {.tolerance = 1e-5, .row_length = static_cast<std::size_t>(width)});
}

TEST_CASE("a frame 100 pixels wide, padded to 104") {
  convert_frame_of(100, 37, 4);
}

TEST_CASE("a frame 129 pixels wide, not padded") {
  convert_frame_of(129, 9, 0);
}

TEST_CASE("a camera whose pitch is larger than the device's") {
  convert_frame_of(128, 5, 32);
}

TEST_CASE("a single pixel") {
  convert_frame_of(1, 1, 3);
}
TEST_CASE("a card whose pitch is a multiple of 256 bytes") {
  driver::use_card({.pitch_alignment = 256});
  convert_frame_of(33, 11, 2);
}
TEST_CASE("a frame of 1031 by 293 pixels") {
  driver::mark_large();
  convert_frame_of(1031, 293, 1);
}
