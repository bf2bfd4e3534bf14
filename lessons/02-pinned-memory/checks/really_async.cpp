#include "driver.hpp"

float edit_photo(const float* original, float* edited, int pixel_count);

static void edit_photo_of(int pixel_count) {
  const std::vector<float> original = driver::random_values<float>(pixel_count, 0.1f, 0.9f);
  std::vector<float> edited = driver::blank<float>(pixel_count);
  driver::watch_reads(original);
  const float brightest = edit_photo(original.data(), edited.data(), pixel_count);
  driver::hand_over("edited", edited, {.tolerance = 1e-6});
  driver::hand_over_value("brightest", brightest);
}

TEST_CASE("a photo of 4099 pixels") {
  edit_photo_of(4099);
}
TEST_CASE("a photo one pixel larger than a block") {
  edit_photo_of(257);
}
TEST_CASE("a single pixel") {
  edit_photo_of(1);
}
TEST_CASE("a photo of 300,007 pixels") {
  driver::mark_large();
  edit_photo_of(300007);
}
