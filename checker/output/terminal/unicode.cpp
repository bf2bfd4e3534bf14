#include "output/terminal/unicode.hpp"

#include <fmt/core.h>

#include <clocale>
#include <cwchar>
#include <optional>

namespace memlings {
namespace {

struct Character {
  char32_t code;
  std::size_t size_in_bytes;
};

std::optional<Character> decode(std::string_view text) {
  const auto first = static_cast<unsigned char>(text.front());
  if (first < 0x80) return Character{first, 1};
  const std::size_t size = first >= 0xF0 ? 4 : first >= 0xE0 ? 3 : 2;
  if (first < 0xC2 || first > 0xF4 || text.size() < size) return std::nullopt;
  char32_t code = first & (0x7FU >> size);
  for (const unsigned char byte : text.substr(1, size - 1)) {
    if ((byte & 0xC0) != 0x80) return std::nullopt;
    code = code << 6 | (byte & 0x3FU);
  }
  const char32_t smallest = size == 4 ? 0x10000 : size == 3 ? 0x800 : 0x80;
  if (code < smallest || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF)) return std::nullopt;
  return Character{code, size};
}

bool steers_the_terminal(char32_t code) {
  return code < 0x20 || (code >= 0x7F && code <= 0x9F) || (code >= 0x2028 && code <= 0x202E) ||
         (code >= 0x2066 && code <= 0x2069);
}

/// Asks the C library in a UTF-8 locale, whatever the user's is.
int columns_of(char32_t code) {
  static const locale_t utf8 = ::newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  if (code < 0x80 || utf8 == nullptr) return 1;
  const locale_t users = ::uselocale(utf8);
  const int columns = ::wcwidth(static_cast<wchar_t>(code));
  ::uselocale(users);
  return columns < 0 ? 1 : columns;
}

Glyph spelled(const std::string& escape) {
  return {escape, static_cast<int>(escape.size())};
}

}  // namespace

Glyph take_glyph(std::string_view& text) {
  const std::optional<Character> character = decode(text);
  const std::string_view bytes = text.substr(0, character ? character->size_in_bytes : 1);
  text.remove_prefix(bytes.size());
  if (character && !steers_the_terminal(character->code)) return {std::string(bytes), columns_of(character->code)};
  if (bytes.size() == 1) return spelled(fmt::format("\\x{:02x}", static_cast<unsigned char>(bytes.front())));
  return spelled(fmt::format("\\u{:04x}", static_cast<unsigned>(character->code)));
}

int columns_of(std::string_view text) {
  int columns = 0;
  while (!text.empty()) columns += take_glyph(text).columns;
  return columns;
}

}  // namespace memlings
