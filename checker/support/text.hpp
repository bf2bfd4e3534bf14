#pragma once
#include <string>
#include <string_view>
#include <vector>

namespace memlings {

constexpr std::size_t not_found = std::string_view::npos;

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != not_found;
}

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
