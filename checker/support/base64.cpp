#include "support/base64.hpp"

#include <nettle/base64.h>

#include <cstdint>

namespace memlings {

std::string to_base64(std::string_view bytes) {
  std::string text(BASE64_ENCODE_RAW_LENGTH(bytes.size()), '\0');
  base64_encode_raw(text.data(), bytes.size(), reinterpret_cast<const std::uint8_t*>(bytes.data()));
  text.resize(text.find_last_not_of('=') + 1);
  return text;
}

std::optional<std::string> from_base64(std::string_view text) {
  std::size_t size = BASE64_DECODE_LENGTH(text.size());
  std::string bytes(size, '\0');
  base64_decode_ctx decoder{};
  base64_decode_init(&decoder);
  // base64_decode_final is left out, as all that it does is to ask for padding.
  if (base64_decode_update(&decoder, &size, reinterpret_cast<std::uint8_t*>(bytes.data()), text.size(), text.data()) ==
      0) {
    return std::nullopt;
  }
  bytes.resize(size);
  return bytes;
}

}  // namespace memlings
