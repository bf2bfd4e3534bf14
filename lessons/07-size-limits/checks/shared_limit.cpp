#include "driver.hpp"

void show_scan(const unsigned short* levels, unsigned char* greys, int pixel_count, const unsigned char* curve,
               int level_count);

static void show_scan_of(int pixel_count, int level_count) {
  std::vector<unsigned short> levels = driver::random_values<unsigned short>(pixel_count, 0, level_count - 1);
  levels.back() = level_count - 1;
  const std::vector<unsigned char> curve = driver::random_values<unsigned char>(level_count, 0, 255);
  std::vector<unsigned char> greys = driver::blank<unsigned char>(pixel_count);
  show_scan(levels.data(), greys.data(), pixel_count, curve.data(), level_count);
  driver::hand_over("greys", greys);
}

TEST_CASE("the new sensor, with 65536 levels") {
  show_scan_of(5003, 65536);
}
TEST_CASE("a curve one byte over 48 KiB") {
  show_scan_of(257, 49153);
}
TEST_CASE("the old sensor, with 4096 levels") {
  show_scan_of(1, 4096);
}
TEST_CASE("a card that grants no more than 64 KiB") {
  driver::use_card({.opt_in_shared_bytes = 64 << 10});
  show_scan_of(1, 65536);
}
TEST_CASE("a scan of 300,007 pixels") {
  driver::mark_large();
  show_scan_of(300007, 4096);
}
