#include "classroom/scoring/resemblance.hpp"

#include <algorithm>
#include <cctype>

#include "compile/text_scan.hpp"

namespace memlings::classroom {
namespace {

/// A space is left only between two words.
std::string without_layout(std::string_view code) {
  std::string kept;
  bool follows_space = false;
  for (const char character : code) {
    const bool is_space = std::isspace(static_cast<unsigned char>(character)) != 0;
    if (follows_space && !kept.empty() && is_name_character(kept.back()) && is_name_character(character)) kept += ' ';
    if (!is_space) kept += character;
    follows_space = is_space;
  }
  return kept;
}

struct SourceLines {
  explicit SourceLines(std::string_view source) {
    const std::string blanked = code_only(source);
    for (const std::string_view line : lines_of(blanked)) {
      const std::string whole = without_layout(source.substr(line.data() - blanked.data(), line.size()));
      if (!trimmed(line).empty()) {
        code.insert(without_layout(line));
      } else if (!whole.empty()) {
        comments.insert(whole);
      }
    }
  }

  std::set<std::string> code;
  std::set<std::string> comments;
};

}  // namespace

ReferenceLikeness::ReferenceLikeness(std::string_view reference, std::string_view skeleton)
    : code_(without_layout(code_only(reference))) {
  constexpr std::ptrdiff_t most_lines_of_small_repair = 5;
  const SourceLines solved(reference);
  const SourceLines given(skeleton);
  const auto is_new = [&](const std::string& line) { return !given.code.contains(line); };
  if (std::ranges::count_if(solved.code, is_new) > most_lines_of_small_repair) return;
  std::ranges::set_difference(given.comments, solved.comments,
                              std::inserter(skeletons_own_comments_, skeletons_own_comments_.end()));
}

bool ReferenceLikeness::has_same_code(std::string_view answer) const {
  if (code_.empty() || without_layout(code_only(answer)) != code_) return false;
  return std::ranges::none_of(SourceLines(answer).comments,
                              [&](const std::string& comment) { return skeletons_own_comments_.contains(comment); });
}

}  // namespace memlings::classroom
