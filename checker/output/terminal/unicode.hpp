#pragma once
#include <string>
#include <string_view>

namespace memlings {

/// One character as a terminal may safely be sent it.
struct Glyph {
  std::string bytes;
  int columns = 1;
};

/// Takes the first character off `text`, which must not be empty. Control characters, those that turn the direction of
/// text, and bytes that are not UTF-8 come back as visible escapes.
Glyph take_glyph(std::string_view& text);

int columns_of(std::string_view text);

}  // namespace memlings
