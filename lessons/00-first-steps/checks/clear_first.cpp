#include "driver.hpp"

void play_quiz(const int* host_points, int round_count, int player_count, int* host_scores, int* host_lives);

static void play(int round_count, int player_count) {
  std::vector<int> points = driver::random_values<int>(round_count * player_count, 10, 500);
  for (size_t index = 1; index < points.size(); index += 5) points[index] = 0;  // Some rounds must cost a life.
  std::vector<int> scores = driver::blank<int>(player_count);
  std::vector<int> lives = driver::blank<int>(player_count);
  play_quiz(points.data(), round_count, player_count, scores.data(), lives.data());
  driver::hand_over("host_scores", scores);
  driver::hand_over("host_lives", lives);
}

TEST_CASE("three rounds with 257 players") {
  play(3, 257);
}
TEST_CASE("one round with 1031 players") {
  play(1, 1031);
}
TEST_CASE("two rounds with one player") {
  play(2, 1);
}
TEST_CASE("one round with 300,007 players") {
  driver::mark_large();
  play(1, 300007);
}
