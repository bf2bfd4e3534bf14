#include "support/encoding.hpp"

#include <iconv.h>
#include <uchardet.h>

#include <memory>

#include "support/text.hpp"

namespace memlings {
namespace {

/// What a byte order mark declares, or the zero half of a first letter in UTF-16. Null if there is neither.
const char* declared_encoding(std::string_view bytes) {
  using namespace std::string_view_literals;
  if (bytes.starts_with("\xEF\xBB\xBF")) return "UTF-8";
  if (bytes.starts_with("\xFF\xFE\0\0"sv)) return "UTF-32LE";
  if (bytes.starts_with("\0\0\xFE\xFF"sv)) return "UTF-32BE";
  if (bytes.starts_with("\xFF\xFE") || bytes.find('\0') == 1) return "UTF-16LE";
  if (bytes.starts_with("\xFE\xFF") || bytes.starts_with('\0')) return "UTF-16BE";
  return nullptr;
}

std::string detected_encoding(std::string_view bytes) {
  const std::unique_ptr<std::remove_pointer_t<uchardet_t>, void (*)(uchardet_t)> detector(::uchardet_new(),
                                                                                          ::uchardet_delete);
  ::uchardet_handle_data(detector.get(), bytes.data(), bytes.size());
  ::uchardet_data_end(detector.get());
  const std::string encoding = ::uchardet_get_charset(detector.get());
  // iconv's Shift JIS turns every backslash into a yen sign; Windows' own variant does not.
  return encoding == "SHIFT_JIS" ? "CP932" : encoding;
}

/// Stored grades and overrides know a student by the name that this rule gave, so it must stay as it is.
/// Common Chinese characters start with a byte that in CP437 draws boxes or is Greek; only its ß lies among them.
bool has_chinese_name(std::string_view bytes) {
  constexpr unsigned char first_box = 0xB0;
  constexpr unsigned char sharp_s = 0xE1;
  for (std::size_t index = 0; index + 1 < bytes.size(); ++index) {
    const auto lead = static_cast<unsigned char>(bytes[index]);
    if (lead >= first_box && lead != sharp_s && !is_ascii(bytes[index + 1])) return true;
  }
  return false;
}

std::optional<DecodedText> read_as(std::string_view bytes, const std::string& encoding) {
  // To iconv, no name means the locale's encoding.
  if (encoding.empty()) return std::nullopt;
  std::optional<std::string> text =
      encoding == "UTF-8" ? std::string(bytes) : recoded(bytes, encoding.c_str(), "UTF-8");
  if (!text || valid_utf8_size(*text) != text->size()) return std::nullopt;
  return DecodedText{std::move(*text), encoding};
}

}  // namespace

std::optional<DecodedText> decode_text(std::string_view bytes, const char* code_page) {
  if (const char* declared = declared_encoding(bytes)) return read_as(bytes, declared);
  if (auto unicode = read_as(bytes, "UTF-8")) return unicode;
  // uchardet needs a sentence to recognise Chinese, and takes less for Greek or Thai. GB2312 is the core of GBK, and
  // little else is valid in it.
  const std::optional<DecodedText> chinese = read_as(bytes, "GB18030");
  if (chinese && (code_page != nullptr ? has_chinese_name(bytes) : read_as(bytes, "GB2312").has_value()))
    return chinese;
  const std::optional<DecodedText> other = read_as(bytes, code_page != nullptr ? code_page : detected_encoding(bytes));
  return other ? other : chinese;
}

std::optional<std::string> recoded(std::string_view bytes, const char* from, const char* to) {
  const iconv_t opened = ::iconv_open(to, from);
  if (opened == reinterpret_cast<iconv_t>(-1)) return std::nullopt;
  const std::unique_ptr<std::remove_pointer_t<iconv_t>, int (*)(iconv_t)> converter(opened, ::iconv_close);

  constexpr std::size_t most_growth = 4;
  std::string text(bytes.size() * most_growth, '\0');
  char* input = const_cast<char*>(bytes.data());
  char* output = text.data();
  std::size_t input_left = bytes.size();
  std::size_t output_left = text.size();
  ::iconv(opened, &input, &input_left, &output, &output_left);
  if (input_left != 0) return std::nullopt;
  ::iconv(opened, nullptr, nullptr, &output, &output_left);  // Some hold a letter back, in case an accent follows.
  text.resize(text.size() - output_left);
  return text;
}

}  // namespace memlings
