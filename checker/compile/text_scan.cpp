#include "compile/text_scan.hpp"

#include <algorithm>
#include <cctype>

namespace memlings {
namespace {

/// The letters and digits just before `position`.
std::string_view word_before(std::string_view source, std::size_t position) {
  constexpr std::size_t longest = 80;  // Keeps the scan linear on any input.
  std::size_t start = position;
  while (start > 0 && position - start < longest) {
    const char previous = source[start - 1];
    if (!is_name_character(previous) && previous != '\'') break;
    --start;
  }
  return source.substr(start, position - start);
}

/// Where the first `closer` or line end from `position` on lies that no backslash escapes.
std::size_t unescaped(std::string_view source, std::size_t position, char closer) {
  while (position < source.size() && source[position] != closer && source[position] != '\n') {
    position += source[position] == '\\' && (closer != '\n' || source.substr(position + 1, 1) == "\n") ? 2 : 1;
  }
  return std::min(position, source.size());
}

/// The closing quote of the literal that opens at `quote`, if one does.
std::size_t closing_quote(std::string_view source, std::size_t quote) {
  const std::string_view prefix = word_before(source, quote);
  const bool separates_digits = !prefix.empty() && std::isdigit(static_cast<unsigned char>(prefix.front())) != 0;
  if (source[quote] == '\'' && separates_digits) return not_found;
  if (source[quote] == '"' &&
      (prefix == "R" || prefix == "LR" || prefix == "uR" || prefix == "UR" || prefix == "u8R")) {
    constexpr std::size_t longest_delimiter = 16;
    const std::string_view opening = source.substr(quote + 1, longest_delimiter + 1);
    const std::string closer = ')' + std::string(opening.substr(0, opening.find('('))) + '"';
    const std::size_t found = source.find(closer, quote + 1);
    return found == not_found ? source.size() : found + closer.size() - 1;
  }
  const std::size_t end = unescaped(source, quote + 1, source[quote]);
  return end < source.size() && source[end] == source[quote] ? end : not_found;
}

}  // namespace

bool is_name_character(char character) {
  return std::isalnum(static_cast<unsigned char>(character)) != 0 || character == '_';
}

std::string code_only(std::string_view source) {
  std::string code(source);
  const auto blank = [&](std::size_t from, std::size_t to) {
    for (std::size_t i = from; i < to; ++i) code[i] = code[i] == '\n' ? '\n' : ' ';
    return to;
  };
  for (std::size_t i = 0; i < source.size();) {
    const std::string_view pair = source.substr(i, 2);
    if (pair == "//") {
      i = blank(i, unescaped(source, i, '\n'));
    } else if (pair == "/*") {
      i = blank(i, std::min(source.find("*/", i + 2), source.size() - 2) + 2);
    } else if (source[i] == '"' || source[i] == '\'') {
      const std::size_t end = closing_quote(source, i);
      i = (end == not_found ? i : blank(i + 1, end)) + 1;
    } else {
      ++i;
    }
  }
  return code;
}

}  // namespace memlings
