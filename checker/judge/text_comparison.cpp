#include "judge/text_comparison.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>

#include "judge/elements.hpp"
#include "judge/judge_rules.hpp"
#include "support/text.hpp"
#include "support/wording.hpp"

namespace memlings {
namespace {

struct NumberedLine {
  std::size_t number = 0;
  std::string_view text;
};

std::vector<NumberedLine> filled_lines(std::string_view text) {
  std::vector<NumberedLine> lines;
  std::size_t number = 0;
  for (const std::string_view line : lines_of(text)) {
    ++number;
    if (!trimmed(line).empty()) lines.push_back({number, trimmed(line)});
  }
  return lines;
}

/// A number, a word or one other character. It is empty at the end of a line.
struct Token {
  std::string_view text;
  std::optional<double> number;

  bool is_whole() const { return text.find_first_of(".eE") == not_found; }
};

bool is_word_character(unsigned char letter) {
  return std::isalnum(letter) != 0 || letter == '_' || letter >= 0x80;
}

Token take_token(std::string_view& rest) {
  rest = trimmed(rest);
  if (rest.starts_with("-nan")) rest.remove_prefix(1);  // Its sign means nothing.
  Token token;
  std::size_t length = 0;
  const std::size_t first_digit = rest.substr(0, 3).find_first_not_of("-.");
  if (first_digit != not_found && std::isdigit(static_cast<unsigned char>(rest[first_digit])) != 0) {
    double value = 0;
    const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), value);
    if (error == std::errc()) {
      token.number = value;
      length = static_cast<std::size_t>(end - rest.data());
    }
  }
  while (!token.number && length < rest.size() && is_word_character(rest[length])) ++length;
  token.text = rest.substr(0, std::max<std::size_t>(length, 1));
  rest.remove_prefix(token.text.size());
  return token;
}

bool are_alike(const Token& actual, const Token& expected, const Output& output) {
  if (actual.text == expected.text) return true;
  if (!actual.number || !expected.number) return false;
  // Past 2^53 two whole numbers may be one `double`.
  const bool needs_equality =
      actual.is_whole() && expected.is_whole() && (output.form == OutputForm::text || output.tolerance == 0);
  if (needs_equality) return *actual.number == *expected.number && std::abs(*expected.number) < 0x1p53;
  return is_close(*actual.number, *expected.number, output.tolerance);
}

/// Where the first tokens that differ start, in each line.
std::optional<std::pair<std::size_t, std::size_t>> first_difference(std::string_view actual, std::string_view expected,
                                                                    const Output& output) {
  if (actual == expected) return std::nullopt;
  for (std::string_view own = actual, wanted = expected; !own.empty() || !wanted.empty();) {
    const std::pair starts(actual.size() - own.size(), expected.size() - wanted.size());
    if (!are_alike(take_token(own), take_token(wanted), output)) return starts;
  }
  return std::nullopt;
}

/// The part of a line around `offset`, fit for a message.
std::string excerpt(std::string_view line, std::size_t offset = 0) {
  constexpr std::size_t bytes_before = 24;
  constexpr std::size_t most_bytes = 72;
  const std::size_t start = line.size() > most_bytes && offset > bytes_before ? offset - bytes_before : 0;
  std::string text = start > 0 ? "…" : "";
  for (std::string_view rest = line.substr(start, 2 * most_bytes); !rest.empty();) {
    const std::string_view before = rest;
    const std::optional<char32_t> letter = take_character(rest);
    const bool is_shown = letter && *letter >= ' ' && *letter != '`' && *letter != 0x7F;
    text += is_shown ? before.substr(0, before.size() - rest.size()) : letter == '\t' ? " " : "?";
  }
  return '`' + clipped(text, most_bytes) + '`';
}

std::string extent_of(const std::vector<NumberedLine>& actual, const std::vector<NumberedLine>& expected,
                      const Output& output) {
  if (actual.size() != expected.size()) {
    return fmt::format("it has {} to compare, and should have {}", counted(actual.size(), "line"), expected.size());
  }
  std::size_t count = 0;
  for (std::size_t index = 0; index < actual.size(); ++index) {
    if (first_difference(actual[index].text, expected[index].text, output)) ++count;
  }
  return actual.size() == 1 ? ""
                            : fmt::format("{} of its {} lines differ{}", count, actual.size(), count == 1 ? "s" : "");
}

std::string difference_at(std::size_t index, const std::vector<NumberedLine>& actual,
                          const std::vector<NumberedLine>& expected, const Output& output) {
  const std::string name = output.name.empty() ? "the output" : fmt::format("`{}`", output.name);
  if (actual.empty()) return fmt::format("{} is empty, but should start with {}", name, excerpt(expected[0].text));
  if (index == actual.size()) {
    return fmt::format("{} ends at line {}, but should go on with {}", name, actual.back().number,
                       excerpt(expected[index].text));
  }
  const auto& [number, line] = actual[index];
  if (index == expected.size()) {
    return fmt::format("line {} of {} is {}, but there should be no more", number, name, excerpt(line));
  }
  const auto starts = first_difference(line, expected[index].text, output);
  if (!starts) return {};
  return fmt::format("line {} of {} is {}, but should be {}", number, name, excerpt(line, starts->first),
                     excerpt(expected[index].text, starts->second));
}

}  // namespace

std::string without_ignored_lines(std::string_view text, const std::vector<std::string>& ignored) {
  std::string kept;
  for (const std::string_view line : lines_of(text)) {
    if (std::ranges::none_of(ignored, [&](const std::string& part) { return contains(line, part); })) kept += line;
    kept += '\n';
  }
  return kept;
}

std::optional<Finding> compare_texts(const Output& expected, std::string_view actual) {
  const std::vector<NumberedLine> own = filled_lines(actual);
  const std::vector<NumberedLine> wanted = filled_lines(expected.bytes);
  for (std::size_t index = 0; index < std::max(own.size(), wanted.size()); ++index) {
    const bool have_both = index < std::min(own.size(), wanted.size());
    if (have_both && !first_difference(own[index].text, wanted[index].text, expected)) continue;
    return Finding{.rule = wrong_result_rule,
                   .message = difference_at(index, own, wanted, expected),
                   .detail = extent_of(own, wanted, expected)};
  }
  return std::nullopt;
}

}  // namespace memlings
