#include "output/terminal/unicode.hpp"

#include <fmt/core.h>
#include <utf8proc.h>

#include "support/text.hpp"

namespace memlings {
namespace {

bool steers_the_terminal(char32_t code) {
  return code < 0x20 || (code >= 0x7F && code <= 0x9F) || (code >= 0x2028 && code <= 0x202E) ||
         (code >= 0x2066 && code <= 0x2069);
}

Glyph spelled(const std::string& escape) {
  return {escape, static_cast<int>(escape.size())};
}

}  // namespace

Glyph take_glyph(std::string_view& text) {
  const std::string_view whole = text;
  const std::optional<char32_t> code = take_character(text);
  const std::string_view bytes = whole.substr(0, whole.size() - text.size());
  if (code && !steers_the_terminal(*code)) {
    return {std::string(bytes), ::utf8proc_charwidth(static_cast<utf8proc_int32_t>(*code))};
  }
  if (code && bytes.size() > 1) return spelled(fmt::format("\\u{:04x}", static_cast<unsigned>(*code)));
  return spelled(fmt::format("\\x{:02x}", static_cast<unsigned char>(bytes.front())));
}

int columns_of(std::string_view text) {
  int columns = 0;
  while (!text.empty()) columns += take_glyph(text).columns;
  return columns;
}

}  // namespace memlings
