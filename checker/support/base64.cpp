#include "support/base64.hpp"

#include <array>

namespace memlings {
namespace {

constexpr std::string_view base64_digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

}  // namespace

std::string to_base64(std::string_view bytes) {
  std::string text;
  unsigned bits = 0;
  unsigned count = 0;
  for (const char byte : bytes) {
    bits = bits << 8U | static_cast<unsigned char>(byte);
    for (count += 8; count >= 6; count -= 6) text += base64_digits[bits >> (count - 6) & 63U];
  }
  if (count > 0) text += base64_digits[bits << (6 - count) & 63U];
  return text;
}

std::string from_base64(std::string_view text) {
  std::array<unsigned char, 256> values{};
  for (std::size_t i = 0; i < base64_digits.size(); ++i) values.at(static_cast<unsigned char>(base64_digits[i])) = i;
  std::string bytes(text.size() * 6 / 8, '\0');
  char* next = bytes.data();
  const unsigned char* const value_of = values.data();
  unsigned bits = 0;
  unsigned count = 0;
  for (const char digit : text) {
    bits = bits << 6U | value_of[static_cast<unsigned char>(digit)];
    if ((count += 6) >= 8) *next++ = static_cast<char>(bits >> (count -= 8));
  }
  return bytes;
}

}  // namespace memlings
