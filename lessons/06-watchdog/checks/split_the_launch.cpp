#include "driver.hpp"

void scramble_keys(unsigned* keys, int key_count);

static void scramble_backup_of(int key_count) {
  std::vector<unsigned> keys = driver::random_values<unsigned>(key_count, 1, 2000000000);
  scramble_keys(keys.data(), key_count);
  driver::hand_over("keys", keys);
}

TEST_CASE("10007 keys, about 5 seconds of work") {
  scramble_backup_of(10007);
}

TEST_CASE("24576 keys, about 12 seconds of work") {
  scramble_backup_of(24576);
}

TEST_CASE("1025 keys") {
  scramble_backup_of(1025);
}

TEST_CASE("a single key") {
  scramble_backup_of(1);
}

TEST_CASE("200,003 keys, about 100 seconds of work") {
  driver::mark_large();
  scramble_backup_of(200003);
}
