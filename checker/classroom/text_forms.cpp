#include "classroom/text_forms.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <memory>

#include "classroom/archives/utf8_locale.hpp"
#include "output/terminal/unicode.hpp"
#include "support/encoding.hpp"
#include "support/text.hpp"

namespace memlings::classroom {
namespace {

bool is_ascii_word_character(char byte) {
  return is_ascii(byte) && std::isalnum(static_cast<unsigned char>(byte)) != 0;
}

/// In Unicode's compatibility form, with its case folded. Bytes that are not UTF-8 stay as they are.
std::string normalised(std::string_view text, int more_options = 0) {
  const auto options =
      static_cast<utf8proc_option_t>(UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | more_options);
  utf8proc_uint8_t* bytes = nullptr;
  const utf8proc_ssize_t size = ::utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                               static_cast<utf8proc_ssize_t>(text.size()), &bytes, options);
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(bytes, std::free);
  return size < 0 ? std::string(text) : std::string(bytes, bytes + size);
}

}  // namespace

std::string decoded_name(std::string_view bytes) {
  constexpr const char* zip_code_page = "CP437";
  const std::optional<DecodedText> name = decode_text(bytes, zip_code_page);
  // Every byte is a character of CP437, so even a name with a broken byte order mark has a reading.
  return name ? name->text : recoded(bytes, zip_code_page, "UTF-8").value_or(std::string(bytes));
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
  // To Unicode, ø and ł are letters of their own; the locale's table has substitutes for them.
  const Utf8Locale locale;
  const std::optional<std::string> plain = recoded(normalised(text, UTF8PROC_STRIPMARK), "UTF-8", "ASCII//TRANSLIT");
  // In other scripts a mark may be a vowel, which tells two names apart.
  return plain && !contains(*plain, "?") ? lower_case(*plain) : normalised(text);
}

std::string name_key(std::string_view name) {
  std::string key;
  bool follows_gap = false;
  for (const char byte : name) {
    const std::string letter = squeezed({&byte, 1});
    if (follows_gap && is_digits(letter) && !key.empty() && is_digits({&key.back(), 1})) key += '_';
    key += letter;
    follows_gap = letter.empty();
  }
  return key;
}

std::string without_added_fraction(const std::string& cell) {
  const std::string whole = cell.substr(0, cell.rfind('.'));
  return cell.ends_with(".0") && is_digits(whole) ? whole : cell;
}

bool is_digits(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == not_found;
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
