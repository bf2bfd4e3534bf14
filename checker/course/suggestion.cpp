#include "course/suggestion.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace memlings {
namespace {

constexpr std::size_t longest_name = 100;
constexpr std::size_t most_suggestions = 3;

/// Insertions, deletions, replacements and swaps of neighbours.
std::size_t edit_distance(const std::string& from, const std::string& to) {
  std::vector<std::vector<std::size_t>> cost(from.size() + 1, std::vector<std::size_t>(to.size() + 1));
  for (std::size_t row = 0; row <= from.size(); ++row) {
    for (std::size_t column = 0; column <= to.size(); ++column) {
      std::size_t& best = cost[row][column];
      if (row == 0 || column == 0) {
        best = row + column;
        continue;
      }
      best = std::min({cost[row - 1][column] + 1, cost[row][column - 1] + 1,
                       cost[row - 1][column - 1] + (from[row - 1] == to[column - 1] ? 0 : 1)});
      if (row > 1 && column > 1 && from[row - 1] == to[column - 2] && from[row - 2] == to[column - 1]) {
        best = std::min(best, cost[row - 2][column - 2] + 1);
      }
    }
  }
  return cost.back().back();
}

}  // namespace

std::string folded_name(std::string_view name) {
  std::string folded = case_folded(name);
  std::replace_if(
      folded.begin(), folded.end(), [](char letter) { return letter == '-' || letter == ' '; }, '_');
  return folded;
}

std::string did_you_mean(std::string_view typed, const std::vector<std::string>& names) {
  if (typed.size() > longest_name) return {};
  const std::string wanted = folded_name(typed);
  std::size_t nearest_distance = std::max<std::size_t>(1, wanted.size() / 3);
  std::vector<std::string> nearest;
  for (const std::string& name : names) {
    const std::string folded = folded_name(name);
    std::size_t distance = edit_distance(wanted, folded);
    if (wanted.size() >= 3 && folded.find(wanted) != std::string::npos) distance = std::min<std::size_t>(distance, 1);
    if (distance > nearest_distance) continue;
    if (distance < nearest_distance) nearest.clear();
    nearest_distance = distance;
    if (nearest.size() < most_suggestions) nearest.push_back(name);
  }
  if (nearest.empty()) return {};
  std::string question = "; did you mean `" + nearest.front() + "`";
  for (std::size_t index = 1; index < nearest.size(); ++index) {
    question += (index + 1 == nearest.size() ? " or `" : ", `") + nearest[index] + "`";
  }
  return question + "?";
}

}  // namespace memlings
