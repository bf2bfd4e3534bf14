#include "driver.hpp"

void correct_scan(float* scan, int width, int height, int depth, float drift);

static void correct_scan_of(int width, int height, int depth) {
  std::vector<float> scan = driver::random_values<float>(width * height * depth, 0.0f, 100.0f);
  correct_scan(scan.data(), width, height, depth, driver::random_value<float>(0.5f, 2.0f));
  driver::hand_over("scan", scan, {.tolerance = 1e-5, .row_length = static_cast<std::size_t>(width)});
}

TEST_CASE("a scan of 37 by 11 by 5 voxels") {
  correct_scan_of(37, 11, 5);
}

TEST_CASE("a scan 129 voxels wide, with more slices than rows") {
  correct_scan_of(129, 3, 9);
}

TEST_CASE("a scan 128 voxels wide, which needs no padding") {
  correct_scan_of(128, 2, 3);
}

TEST_CASE("a single voxel") {
  correct_scan_of(1, 1, 1);
}
TEST_CASE("a card whose pitch is a multiple of 256 bytes") {
  driver::use_card({.pitch_alignment = 256});
  correct_scan_of(33, 3, 2);
}
TEST_CASE("three thin scans, each longer than a block in another direction") {
  correct_scan_of(1031, 2, 1);
  correct_scan_of(2, 1031, 1);
  correct_scan_of(1, 2, 1031);
}
TEST_CASE("a scan of 67 voxels each way") {
  driver::mark_large();
  correct_scan_of(67, 67, 67);
}
