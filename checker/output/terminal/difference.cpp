#include "output/terminal/difference.hpp"

#include <algorithm>
#include <cstdint>

#include "support/text.hpp"

namespace memlings {
namespace {

/// Lines beyond this are listed but not matched, which bounds the table below.
constexpr std::size_t most_matched_lines = 2000;

std::vector<std::string> without_spacing(const std::vector<std::string_view>& lines) {
  std::vector<std::string> keys;
  for (const std::string_view line : lines) {
    if (keys.size() == most_matched_lines) break;
    std::erase_if(keys.emplace_back(line), [](char letter) { return letter == ' ' || letter == '\t'; });
  }
  return keys;
}

}  // namespace

bool write_difference(Page& page, std::string_view before, std::string_view after) {
  const std::vector<std::string_view> old_lines = lines_of(before);
  const std::vector<std::string_view> new_lines = lines_of(after);
  const std::vector<std::string> old_keys = without_spacing(old_lines);
  const std::vector<std::string> new_keys = without_spacing(new_lines);

  // common[i][j]: how many lines can be matched from old line i and new line j on.
  std::vector common(old_keys.size() + 1, std::vector<std::uint16_t>(new_keys.size() + 1));
  for (std::size_t row = old_keys.size(); row-- > 0;) {
    for (std::size_t column = new_keys.size(); column-- > 0;) {
      common[row][column] = old_keys[row] == new_keys[column]
                                ? static_cast<std::uint16_t>(common[row + 1][column + 1] + 1)
                                : std::max(common[row + 1][column], common[row][column + 1]);
    }
  }

  bool differs = false;
  const auto write = [&](const char* mark, std::string_view line, Ink ink) {
    page.verbatim({mark, ink}, {std::string(line), ink}, {"      "});
    differs = differs || ink != Ink::plain;
  };
  for (std::size_t row = 0, column = 0; row < old_lines.size() || column < new_lines.size();) {
    const bool can_match = row < old_keys.size() && column < new_keys.size();
    if (can_match && old_keys[row] == new_keys[column]) {
      write("  ", new_lines[column++], Ink::plain);
      ++row;
    } else if (can_match ? common[row + 1][column] >= common[row][column + 1] : row < old_lines.size()) {
      write("- ", old_lines[row++], Ink::red);
    } else {
      write("+ ", new_lines[column++], Ink::green);
    }
  }
  return differs;
}

}  // namespace memlings
