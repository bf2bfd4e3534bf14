#include "driver.hpp"

void value_stock(const float* quantities, const float* prices, float* values, int product_count);

static void value_stock_of(int product_count) {
  const std::vector<float> quantities = driver::random_values<float>(product_count, 2.0f, 80.0f);
  const std::vector<float> prices = driver::random_values<float>(product_count, 1.5f, 30.0f);
  std::vector<float> values = driver::blank<float>(product_count);
  value_stock(quantities.data(), prices.data(), values.data(), product_count);
  driver::hand_over("values", values, {.tolerance = 1e-6});
}

TEST_CASE("a shop with 257 products") {
  value_stock_of(257);
}
TEST_CASE("a warehouse with 2003 products") {
  value_stock_of(2003);
}
TEST_CASE("a stall with one product") {
  value_stock_of(1);
}
TEST_CASE("a chain with 300,007 products") {
  driver::mark_large();
  value_stock_of(300007);
}
