#include "compile/source_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "model/limits.hpp"
#include "support/encoding.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace memlings {
namespace {

/// All that uchardet can name, apart from Unicode.
constexpr std::array legacy_encodings{"GB18030",      "BIG5",
                                      "CP932",        "UHC",
                                      "EUC-JP",       "EUC-KR",
                                      "EUC-TW",       "IBM852",
                                      "IBM855",       "IBM865",
                                      "IBM866",       "ISO-8859-1",
                                      "ISO-8859-2",   "ISO-8859-3",
                                      "ISO-8859-4",   "ISO-8859-5",
                                      "ISO-8859-6",   "ISO-8859-7",
                                      "ISO-8859-8",   "ISO-8859-9",
                                      "ISO-8859-10",  "ISO-8859-13",
                                      "ISO-8859-15",  "ISO-8859-16",
                                      "KOI8-R",       "MAC-CENTRALEUROPE",
                                      "MAC-CYRILLIC", "TIS-620",
                                      "VISCII",       "WINDOWS-1250",
                                      "WINDOWS-1251", "WINDOWS-1252",
                                      "WINDOWS-1253", "WINDOWS-1255",
                                      "WINDOWS-1256", "WINDOWS-1257",
                                      "WINDOWS-1258"};

std::string as_plain_lines(std::string_view text) {
  while (without_byte_order_mark(text).size() != text.size()) text = without_byte_order_mark(text);
  // DOS editors end a file with Ctrl-Z, and a few others pad it with zeros.
  while (text.ends_with('\x1A') || text.ends_with('\0')) text.remove_suffix(1);
  std::string plain = with_plain_line_ends(text);
  if (!plain.empty() && !plain.ends_with('\n')) plain += '\n';
  return plain;
}

/// In GBK, Big5 and Shift JIS, the second byte of a character may be that of a backslash. Under a wrong guess it
/// would pull the next line into a comment, with no error from the compiler.
void refuse_doubtful_backslash(std::string_view text, std::string_view name) {
  int number = 0;
  for (const std::string_view whole_line : lines_of(text)) {
    ++number;
    const std::string_view line = trimmed(whole_line);
    if (line.size() < 2 || line.back() != '\\' || is_ascii(line[line.size() - 2])) continue;
    throw UsageError(
        fmt::format("cannot read {}: it is not UTF-8, and line {} may end with a backslash or with half of a "
                    "character; save it as UTF-8",
                    name, number));
  }
}

}  // namespace

std::string decode_source(std::string_view bytes, std::string_view name) {
  const std::optional<DecodedText> decoded = decode_text(bytes);
  std::string text = as_plain_lines(decoded ? decoded->text : bytes);
  if (text.find('\0') != not_found) {
    throw UsageError(fmt::format("cannot read {}: it is not plain text; save it from a code editor, as UTF-8", name));
  }
  if (!decoded) {
    const std::string_view valid = std::string_view(text).substr(0, valid_utf8_size(text));
    throw UsageError(fmt::format("cannot read {}: line {} is not UTF-8, and no other encoding fits; save it as UTF-8",
                                 name, std::count(valid.begin(), valid.end(), '\n') + 1));
  }
  if (!decoded->is_certain()) refuse_doubtful_backslash(text, name);
  return text;
}

std::string read_source(const std::filesystem::path& path) {
  return decode_source(read_file(path, limit::source_bytes), path.string());
}

std::vector<std::string> legacy_readings(std::string_view bytes) {
  const std::optional<DecodedText> decoded = decode_text(bytes);
  if (decoded && decoded->is_certain()) return {};
  std::vector<std::string> readings;
  for (const char* encoding : legacy_encodings) {
    const std::optional<std::string> text = recoded(without_byte_order_mark(bytes), encoding, "UTF-8");
    if (text) readings.push_back(as_plain_lines(*text));
  }
  return readings;
}

bool has_source_fingerprint(std::string_view bytes, std::string_view name, std::string_view stored) {
  for (const std::string& reading : legacy_readings(bytes)) {
    if (fingerprint(reading) == stored) return true;
  }
  return fingerprint(decode_source(bytes, name)) == stored;
}

}  // namespace memlings
