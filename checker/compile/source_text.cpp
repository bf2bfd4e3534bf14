#include "compile/source_text.hpp"

#include <fmt/core.h>
#include <iconv.h>
#include <uchardet.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <memory>
#include <optional>

#include "model/limits.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

namespace memlings {
namespace {

using namespace std::string_view_literals;

struct ByteOrderMark {
  std::string_view bytes;
  const char* encoding;
};

constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";

// UTF-32's little-endian mark starts with UTF-16's, so it comes first.
constexpr std::array wide_marks{ByteOrderMark{"\xFF\xFE\0\0"sv, "UTF-32LE"},
                                ByteOrderMark{"\0\0\xFE\xFF"sv, "UTF-32BE"}, ByteOrderMark{"\xFF\xFE", "UTF-16LE"},
                                ByteOrderMark{"\xFE\xFF", "UTF-16BE"}};

enum class BadBytes { refuse, replace };

/// Nothing if the encoding is unknown, or the bytes are refused.
std::optional<std::string> to_utf8(std::string_view bytes, const std::string& encoding, BadBytes bad_bytes) {
  const iconv_t opened = ::iconv_open("UTF-8", encoding.c_str());
  if (opened == reinterpret_cast<iconv_t>(-1)) return std::nullopt;
  const std::unique_ptr<std::remove_pointer_t<iconv_t>, int (*)(iconv_t)> converter(opened, ::iconv_close);

  constexpr std::size_t most_growth = 4;
  std::string text(bytes.size() * most_growth, '\0');
  char* input = const_cast<char*>(bytes.data());
  char* output = text.data();
  std::size_t input_left = bytes.size();
  std::size_t output_left = text.size();
  while (::iconv(opened, &input, &input_left, &output, &output_left) == static_cast<std::size_t>(-1)) {
    if (bad_bytes == BadBytes::refuse || errno == E2BIG) return std::nullopt;
    *output++ = '?';
    --output_left;
    ++input;
    --input_left;
  }
  text.resize(text.size() - output_left);
  return text;
}

/// Code is mostly ASCII, so in UTF-16 most of the bytes on one side are zero.
std::optional<std::string> unmarked_utf16(std::string_view bytes) {
  std::array<std::size_t, 2> zeros{};
  for (std::size_t i = 0; i < bytes.size(); ++i) zeros.at(i % 2) += bytes[i] == '\0' ? 1 : 0;
  const auto [fewer, more] = std::minmax(zeros[0], zeros[1]);
  if (more <= bytes.size() / 8 || fewer > more / 4) return std::nullopt;
  return to_utf8(bytes, zeros[1] > zeros[0] ? "UTF-16LE" : "UTF-16BE", BadBytes::refuse);
}

/// The lines that are not plain ASCII. The rest says nothing about the encoding, and would drown them.
std::string foreign_lines(std::string_view bytes) {
  std::string lines;
  while (!bytes.empty()) {
    const std::string_view line = bytes.substr(0, std::min(bytes.find_first_of("\r\n"), bytes.size() - 1) + 1);
    if (std::any_of(line.begin(), line.end(), [](unsigned char byte) { return byte >= 0x80; })) lines += line;
    bytes.remove_prefix(line.size());
  }
  return lines;
}

std::string guessed_encoding(std::string_view bytes) {
  const std::unique_ptr<std::remove_pointer_t<uchardet_t>, void (*)(uchardet_t)> detector(::uchardet_new(),
                                                                                          ::uchardet_delete);
  const std::string sample = foreign_lines(bytes);
  ::uchardet_handle_data(detector.get(), sample.data(), sample.size());
  ::uchardet_data_end(detector.get());
  const std::string encoding = ::uchardet_get_charset(detector.get());
  // iconv's Shift JIS turns every backslash into a yen sign; Windows' own variant does not.
  return encoding == "SHIFT_JIS" ? "CP932" : encoding;
}

/// Whether most bytes outside ASCII come in twos, as those of Chinese text do and accented letters do not.
bool has_paired_bytes(std::string_view bytes) {
  std::size_t pairs = 0;
  std::size_t singles = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    if (static_cast<unsigned char>(bytes[i]) < 0x80) continue;
    ++i;
    ++(i < bytes.size() && static_cast<unsigned char>(bytes[i]) >= 0x80 ? pairs : singles);
  }
  return pairs > singles;
}

bool is_double_byte(std::string_view encoding) {
  return encoding.starts_with("GB") || encoding.starts_with("EUC") || encoding == "BIG5" || encoding == "CP932" ||
         encoding == "UHC";
}

std::string from_legacy_encoding(std::string_view bytes) {
  const std::string guess = guessed_encoding(bytes);
  // A short Chinese comment is too little for the detector. Read by single bytes, its last may be a backslash, which
  // would swallow the next line.
  if (!is_double_byte(guess) && has_paired_bytes(bytes)) {
    if (auto text = to_utf8(bytes, "GB18030", BadBytes::refuse)) return *text;
  }
  if (!guess.empty()) {
    if (auto text = to_utf8(bytes, guess, BadBytes::refuse)) return *text;
  }
  if (auto text = to_utf8(bytes, "WINDOWS-1252", BadBytes::refuse)) return *text;
  return to_utf8(bytes, "UTF-8", BadBytes::replace).value_or(std::string(bytes));
}

std::string as_utf8(std::string_view bytes) {
  for (const ByteOrderMark& mark : wide_marks) {
    if (!bytes.starts_with(mark.bytes)) continue;
    if (auto text = to_utf8(bytes.substr(mark.bytes.size()), mark.encoding, BadBytes::refuse)) return *text;
  }
  while (bytes.starts_with(utf8_mark)) bytes.remove_prefix(utf8_mark.size());
  if (auto text = unmarked_utf16(bytes)) return *text;
  if (auto text = to_utf8(bytes, "UTF-8", BadBytes::refuse)) return *text;
  return from_legacy_encoding(bytes);
}

std::string with_plain_line_ends(std::string_view text) {
  // DOS editors end a file with Ctrl-Z, and a few others pad it with zeros.
  while (text.ends_with('\x1A') || text.ends_with('\0')) text.remove_suffix(1);
  std::string plain;
  plain.reserve(text.size() + 1);
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text.substr(i, 2) == "\r\n") continue;
    plain += text[i] == '\r' ? '\n' : text[i];
  }
  if (!plain.empty() && !plain.ends_with('\n')) plain += '\n';
  return plain;
}

}  // namespace

std::string decode_source(std::string_view bytes, std::string_view name) {
  std::string text = with_plain_line_ends(as_utf8(bytes));
  if (text.find('\0') != std::string::npos) {
    throw UsageError(fmt::format("cannot read {}: it is not plain text; save it from a code editor, as UTF-8", name));
  }
  return text;
}

std::string read_source(const std::filesystem::path& path) {
  return decode_source(read_file(path, limit::source_bytes), path.string());
}

}  // namespace memlings
