#include "classroom/text_forms.hpp"

#include <iconv.h>

#include <algorithm>
#include <cctype>

#include "classroom/archives/utf8_locale.hpp"
#include "output/terminal/unicode.hpp"
#include "support/text.hpp"

namespace memlings::classroom {
namespace {

bool is_ascii(char byte) {
  return static_cast<unsigned char>(byte) < 0x80;
}

bool is_ascii_word_character(char byte) {
  return is_ascii(byte) && std::isalnum(static_cast<unsigned char>(byte)) != 0;
}

/// Common Chinese characters start with a byte that in CP437 draws boxes or is Greek; only its ß lies among them.
bool looks_like_gbk(std::string_view bytes) {
  constexpr unsigned char first_box = 0xB0;
  constexpr unsigned char sharp_s = 0xE1;
  for (std::size_t index = 0; index + 1 < bytes.size(); ++index) {
    const auto lead = static_cast<unsigned char>(bytes[index]);
    if (lead >= first_box && lead != sharp_s && !is_ascii(bytes[index + 1])) return true;
  }
  return false;
}

}  // namespace

std::optional<std::string> recoded(std::string_view bytes, const char* from, const char* to) {
  constexpr std::size_t most_growth = 4;
  std::string text(bytes.size() * most_growth, '\0');
  const iconv_t converter = ::iconv_open(to, from);
  if (converter == reinterpret_cast<iconv_t>(-1)) return std::nullopt;
  char* input = const_cast<char*>(bytes.data());
  char* output = text.data();
  std::size_t input_left = bytes.size();
  std::size_t output_left = text.size();
  ::iconv(converter, &input, &input_left, &output, &output_left);
  ::iconv_close(converter);
  if (input_left != 0) return std::nullopt;
  return text.substr(0, text.size() - output_left);
}

std::string decoded_name(std::string_view bytes) {
  if (std::all_of(bytes.begin(), bytes.end(), is_ascii) || recoded(bytes, "UTF-8", "UTF-16LE")) {
    return std::string(bytes);
  }
  std::optional<std::string> text = looks_like_gbk(bytes) ? recoded(bytes, "GB18030", "UTF-8") : std::nullopt;
  if (!text) text = recoded(bytes, "CP437", "UTF-8");
  return text.value_or(std::string(bytes));
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

std::string squeezed(std::string_view text) {
  std::string kept;
  for (const char byte : lower_case(text)) {
    if (!is_ascii(byte) || is_ascii_word_character(byte)) kept += byte;
  }
  return kept;
}

std::string plain_letters(std::string_view text) {
  const Utf8Locale locale;  // It holds the table of substitutes.
  const std::optional<std::string> plain = recoded(text, "UTF-8", "ASCII//TRANSLIT");
  return lower_case(plain && !contains(*plain, "?") ? *plain : text);
}

bool is_digits(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == not_found;
}

std::string markup_text(std::string_view text) {
  std::string safe;
  while (!text.empty()) {
    const char byte = text.front();
    if (byte != '\n' && (byte < ' ' || byte > '~')) {
      const std::string glyph = take_glyph(text).bytes;
      safe += glyph == "\xEF\xBF\xBE" || glyph == "\xEF\xBF\xBF" ? "\xEF\xBF\xBD" : glyph;  // XML forbids the two.
      continue;
    }
    const bool is_markup = byte == '&' || byte == '<' || byte == '>' || byte == '"' || byte == '\'';
    if (is_markup) safe += "&#" + std::to_string(static_cast<int>(byte)) + ";";
    if (!is_markup) safe += byte;
    text.remove_prefix(1);
  }
  return safe;
}

std::string plain_file_name(std::string_view text) {
  constexpr std::size_t longest = 100;
  std::string name;
  while (!text.empty() && name.size() < longest) {
    const std::string glyph = take_glyph(text).bytes;
    const char first = glyph.front();
    const bool is_kept = !is_ascii(first) || is_ascii_word_character(first) || (first == '-' && !name.empty());
    name += is_kept ? glyph : "_";
  }
  return name.empty() ? "_" : name;
}

}  // namespace memlings::classroom
