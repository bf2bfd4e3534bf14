#include "sim/ptx/print_format.hpp"

#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstdlib>

#include "sim/ptx/types.hpp"

namespace memlings::ptx {
namespace {

/// The size of the card's buffer for `printf`.
constexpr int longest_field = 1 << 20;

std::string_view take_while(std::string_view& text, std::string_view characters) {
  const std::string_view taken = text.substr(0, text.find_first_not_of(characters));
  text.remove_prefix(taken.size());
  return taken;
}

bool take(std::string_view& text, char character) {
  if (!text.starts_with(character)) return false;
  text.remove_prefix(1);
  return true;
}

int take_number(std::string_view& text, PrintArguments& arguments) {
  if (take(text, '*')) return std::clamp(static_cast<int>(arguments.next(4)), -longest_field, longest_field);
  int number = 0;
  for (const char digit : take_while(text, "0123456789")) number = std::min(number * 10 + (digit - '0'), longest_field);
  return number;
}

/// One conversion. The host's format is rebuilt from checked parts, never taken from the program.
struct Conversion {
  std::string flags;
  int width = 0;
  int precision = -1;

  template <class Value>
  std::string print(std::string_view specifier, Value value) const {
    const std::string format = "%" + flags + "*.*" + std::string(specifier);
    std::string text(std::max(std::snprintf(nullptr, 0, format.c_str(), width, precision, value), 0), '\0');
    std::snprintf(text.data(), text.size() + 1, format.c_str(), width, precision, value);
    return text;
  }

  std::string pad(const std::string& text) const {
    const std::string padding(std::max<s64>(std::abs(width) - std::ssize(text), 0), ' ');
    return width < 0 || flags.find('-') != flags.npos ? text + padding : padding + text;
  }
};

/// `text` starts after the percent sign.
std::string convert(std::string_view& text, PrintArguments& arguments) {
  const std::string_view original = text;
  Conversion conversion{std::string(take_while(text, "-+ #0")), take_number(text, arguments)};
  if (take(text, '.')) conversion.precision = take_number(text, arguments);
  // The card knows no other lengths: it prints "%zu" as it stands.
  const std::string_view length = take_while(text, "hl");
  const char letter = text.empty() ? '\0' : text.front();
  text.remove_prefix(text.empty() ? 0 : 1);
  const auto is_one_of = [&](std::string_view letters) { return letters.find(letter) != letters.npos; };

  if (is_one_of("diuoxX")) {
    const u8 bits = length.empty() ? 32 : length == "h" ? 16 : length == "hh" ? 8 : 64;
    const Type type{is_one_of("di") ? Type::Kind::signed_integer : Type::Kind::unsigned_integer, bits};
    const auto value = static_cast<long long>(type.extend(arguments.next(bits == 64 ? 8 : 4)));
    return conversion.print(std::string("ll") + letter, value);
  }
  if (is_one_of("fFeEgGaA")) return conversion.print({&letter, 1}, std::bit_cast<double>(arguments.next(8)));
  if (letter == 'c') return conversion.pad(std::string(1, static_cast<char>(arguments.next(4))));
  if (letter == 'p') {
    const auto address = static_cast<long long>(arguments.next(8));
    return conversion.pad(address == 0 ? "(nil)" : Conversion{"#"}.print("llx", address));
  }
  if (letter == 's') {
    const u64 address = arguments.next(8);
    const int most_bytes = conversion.precision < 0 ? longest_field : conversion.precision;
    return conversion.pad(address == 0 ? "(null)" : arguments.string_at(address, most_bytes));
  }
  if (letter == '%') return "%";
  return "%" + std::string(original.substr(0, original.size() - text.size()));
}

}  // namespace

std::string format_text(std::string_view format, PrintArguments& arguments) {
  std::string text;
  while (!format.empty() && std::ssize(text) < longest_field) {
    const std::string_view plain = format.substr(0, format.find('%'));
    text += plain;
    format.remove_prefix(plain.size());
    if (take(format, '%')) text += convert(format, arguments);
  }
  return text;
}

}  // namespace memlings::ptx
