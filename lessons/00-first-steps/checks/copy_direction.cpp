#include "driver.hpp"

void raise_scores(int* host_scores, int student_count, int bonus);

static void raise_scores_of(int student_count, int best_score) {
  std::vector<int> scores = driver::random_values<int>(student_count, 10, best_score);
  raise_scores(scores.data(), student_count, driver::random_value<int>(3, 12));
  driver::hand_over("host_scores", scores);
}

TEST_CASE("a class of 257") {
  raise_scores_of(257, 100);
}
TEST_CASE("a whole year of 2003") {
  raise_scores_of(2003, 100);
}
TEST_CASE("a single student") {
  raise_scores_of(1, 80);
}
TEST_CASE("a whole country of 300,007") {
  driver::mark_large();
  raise_scores_of(300007, 80);
}
