#include "driver.hpp"

void make_negative(const unsigned char* image, unsigned char* negative, int width, int height);

static void make_negative_of(int width, int height) {
  const std::vector<unsigned char> image = driver::random_values<unsigned char>(width * height, 0, 255);
  std::vector<unsigned char> negative = driver::blank<unsigned char>(width * height);
  make_negative(image.data(), negative.data(), width, height);
  driver::hand_over("negative", negative, {.row_length = static_cast<std::size_t>(width)});
}

TEST_CASE("a picture of 70,001 rows") {
  make_negative_of(3, 70001);
}
TEST_CASE("a short picture wider than a block") {
  make_negative_of(101, 37);
}
TEST_CASE("a single pixel") {
  make_negative_of(1, 1);
}
TEST_CASE("a cable of 100 m") {
  driver::mark_large();
  make_negative_of(1, 100000);
}
