#include "support/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>

namespace memlings {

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
  const auto continues_a_character = [](unsigned char byte) { return (byte & 0xC0) == 0x80; };
  while (most_bytes > 0 && continues_a_character(text[most_bytes])) --most_bytes;
  return std::string(text.substr(0, most_bytes)).append(ellipsis);
}

std::string fingerprint(std::string_view bytes) {
  std::uint64_t hash = 0xCBF29CE484222325;  // FNV-1a
  for (const unsigned char byte : bytes) hash = (hash ^ byte) * 0x100000001B3;
  return fmt::format("{:016x}", hash);
}

}  // namespace memlings
