#include "compile/odd_characters.hpp"

#include <fmt/core.h>

#include <array>
#include <optional>

#include "compile/text_scan.hpp"
#include "support/text.hpp"

namespace memlings {
namespace {

struct LookAlike {
  char32_t first;
  char32_t last;
  std::string_view name;
  std::string_view plain;  ///< Empty if it is to be deleted.
};

constexpr std::array look_alikes{
    LookAlike{0x00A0, 0x00A0, "a no-break space", " "},
    LookAlike{0x00AD, 0x00AD, "an invisible soft hyphen", ""},
    LookAlike{0x00D7, 0x00D7, "a multiplication sign", "*"},
    LookAlike{0x037E, 0x037E, "a Greek question mark", ";"},
    LookAlike{0x2000, 0x200A, "a typographic space", " "},
    LookAlike{0x200B, 0x200F, "an invisible zero-width character", ""},
    LookAlike{0x2010, 0x2015, "a typographic dash", "-"},
    LookAlike{0x2018, 0x201B, "a curly quote", "'"},
    LookAlike{0x201C, 0x201F, "a curly quote", "\""},
    LookAlike{0x2026, 0x2026, "an ellipsis", "..."},
    LookAlike{0x202F, 0x202F, "a no-break space", " "},
    LookAlike{0x2212, 0x2212, "a typographic minus sign", "-"},
    LookAlike{0x2264, 0x2264, "a less-or-equal sign", "<="},
    LookAlike{0x2265, 0x2265, "a greater-or-equal sign", ">="},
    LookAlike{0x3000, 0x3000, "a full-width space", " "},
    LookAlike{0x3001, 0x3001, "an ideographic comma", ","},
    LookAlike{0x3002, 0x3002, "an ideographic full stop", "."},
    LookAlike{0x300A, 0x300A, "a double angle bracket", "<"},
    LookAlike{0x300B, 0x300B, "a double angle bracket", ">"},
    LookAlike{0x3010, 0x3010, "a full-width bracket", "["},
    LookAlike{0x3011, 0x3011, "a full-width bracket", "]"},
    LookAlike{0xFEFF, 0xFEFF, "an invisible byte order mark", ""},
    LookAlike{0xFF08, 0xFF08, "a full-width parenthesis", "("},
    LookAlike{0xFF09, 0xFF09, "a full-width parenthesis", ")"},
    LookAlike{0xFF0C, 0xFF0C, "a full-width comma", ","},
    LookAlike{0xFF1A, 0xFF1A, "a full-width colon", ":"},
    LookAlike{0xFF1B, 0xFF1B, "a full-width semicolon", ";"},
};

OddCharacter described(char32_t character, std::string_view name, std::string_view plain, int column) {
  const bool is_space = plain == " ";
  const std::string wanted = is_space ? "an ordinary space" : fmt::format("`{}`", plain);
  const std::string found = fmt::format("{} (U+{:04X})", name, static_cast<unsigned>(character));
  if (plain.empty()) return {.message = fmt::format("column {} holds {}", column, found), .help = "type the line anew"};
  return {.message = fmt::format("column {} holds {} where C++ needs {}", column, found, wanted),
          .help = fmt::format("replace it with {}; such characters come with code pasted from a web page, or from an "
                              "input method",
                              wanted)};
}

std::optional<OddCharacter> if_odd(char32_t character, int column) {
  for (const LookAlike& odd : look_alikes) {
    if (character >= odd.first && character <= odd.last) return described(character, odd.name, odd.plain, column);
  }
  constexpr char32_t full_width_offset = 0xFF01 - '!';
  if (character < full_width_offset + '!' || character > full_width_offset + '~') return std::nullopt;
  const std::string plain(1, static_cast<char>(character - full_width_offset));
  return described(character, "a full-width character", plain, column);
}

}  // namespace

std::vector<OddCharacter> find_odd_characters(std::string_view source) {
  std::vector<OddCharacter> found;
  const std::string code = code_only(source);
  int line_number = 0;
  for (const std::string_view code_line : lines_of(code)) {
    ++line_number;
    std::string_view rest = source.substr(static_cast<std::size_t>(code_line.data() - code.data()), code_line.size());
    for (int column = 1; !rest.empty(); ++column) {
      const bool is_code = code_line[code_line.size() - rest.size()] != ' ';
      const char32_t character = take_character(rest).value_or(0);
      auto odd = is_code && character > 0x7F ? if_odd(character, column) : std::nullopt;
      if (!odd) continue;
      odd->line = line_number;
      odd->is_in_macro = trimmed(code_line).starts_with("#define");
      found.push_back(*odd);
      break;
    }
  }
  return found;
}

}  // namespace memlings
