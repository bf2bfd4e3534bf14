#include "support/text.hpp"

#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdint>

namespace memlings {

std::optional<char32_t> take_character(std::string_view& text) {
  utf8proc_int32_t code = 0;
  const utf8proc_ssize_t size = ::utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                                   static_cast<utf8proc_ssize_t>(text.size()), &code);
  text.remove_prefix(size > 0 ? static_cast<std::size_t>(size) : 1);
  return size > 0 ? std::optional(static_cast<char32_t>(code)) : std::nullopt;
}

std::size_t valid_utf8_size(std::string_view text) {
  for (std::string_view rest = text; !rest.empty();) {
    const std::size_t valid = text.size() - rest.size();
    if (!take_character(rest)) return valid;
  }
  return text.size();
}

std::string case_folded(std::string_view text) {
  std::string folded;
  while (!text.empty()) {
    const char first = text.front();
    if (const std::optional<char32_t> code = take_character(text)) {
      std::array<utf8proc_uint8_t, 4> bytes{};
      const utf8proc_int32_t lower = ::utf8proc_tolower(static_cast<utf8proc_int32_t>(*code));
      folded.append(bytes.begin(), bytes.begin() + ::utf8proc_encode_char(lower, bytes.data()));
    } else {
      folded += first;
    }
  }
  return folded;
}

std::string with_plain_line_ends(std::string_view text) {
  std::string plain;
  for (std::size_t index = 0; index < text.size(); ++index) {
    if (text[index] != '\r') {
      plain += text[index];
    } else if (!text.substr(index).starts_with("\r\n")) {
      plain += '\n';
    }
  }
  return plain;
}

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (line.ends_with('\r')) line.remove_suffix(1);
    lines.push_back(line);
  }
  return lines;
}

std::string_view trimmed(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\n");
  return first == not_found ? std::string_view() : text.substr(first, text.find_last_not_of(" \t\n") - first + 1);
}

std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  return text.starts_with(mark) ? text.substr(mark.size()) : text;
}

std::string joined(const std::vector<std::string>& parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) text.append(&part == parts.data() ? "" : separator).append(part);
  return text;
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (std::size_t end = text.find(separator); end != not_found; end = text.find(separator)) {
    parts.emplace_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.emplace_back(text);
  return parts;
}

std::string shell_word(std::string_view text) {
  constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-";
  if (!text.empty() && text.find_first_not_of(plain) == not_found) return std::string(text);
  return "'" + joined(split(text, '\''), R"('\'')") + "'";
}

std::string clipped(std::string_view text, std::size_t most_bytes, std::string_view ellipsis) {
  if (text.size() <= most_bytes) return std::string(text);
  std::size_t kept = 0;
  for (std::string_view rest = text; text.size() - rest.size() <= most_bytes; take_character(rest)) {
    kept = text.size() - rest.size();
  }
  return std::string(text.substr(0, kept)).append(ellipsis);
}

std::string fingerprint(std::string_view bytes) {
  std::uint64_t hash = 0xCBF29CE484222325;  // FNV-1a
  for (const unsigned char byte : bytes) hash = (hash ^ byte) * 0x100000001B3;
  return fmt::format("{:016x}", hash);
}

}  // namespace memlings
