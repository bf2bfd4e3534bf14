#pragma once
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace memlings {

constexpr std::size_t not_found = std::string_view::npos;

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != not_found;
}

inline bool is_ascii(char byte) {
  return static_cast<unsigned char>(byte) < 0x80;
}

/// Takes the first character off `text`, which must not be empty; or, giving nothing, one byte that is not UTF-8.
std::optional<char32_t> take_character(std::string_view& text);
/// How many of the first bytes are UTF-8.
std::size_t valid_utf8_size(std::string_view text);
/// In lower case, in any script. Bytes that are not UTF-8 are kept.
std::string case_folded(std::string_view text);

/// CRLF and CR become LF.
std::string with_plain_line_ends(std::string_view text);
/// The lines of `text`, without their LF or CRLF.
std::vector<std::string_view> lines_of(std::string_view text);
std::string_view trimmed(std::string_view text);
std::string_view without_byte_order_mark(std::string_view text);
std::string joined(const std::vector<std::string>& parts, std::string_view separator);
/// Empty parts are kept.
std::vector<std::string> split(std::string_view text, char separator);

/// One word for a POSIX shell.
std::string shell_word(std::string_view text);

/// A text of more than `most_bytes` is cut between two characters, and ends with `ellipsis`.
std::string clipped(std::string_view text, std::size_t most_bytes, std::string_view ellipsis = "…");

/// A short text that changes when `bytes` do, the same on every machine. It guards against accidents, not fraud.
std::string fingerprint(std::string_view bytes);

}  // namespace memlings
