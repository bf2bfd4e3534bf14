/// @file
/// From bytes to text. Nothing else in the checker decides what encoding a file or a name has.
#pragma once
#include <optional>
#include <string>
#include <string_view>

namespace memlings {

struct DecodedText {
  std::string text;      ///< In UTF-8. A byte order mark is kept, as U+FEFF.
  std::string encoding;  ///< As `recoded` takes it.

  /// Otherwise the encoding was guessed, and the characters outside ASCII may be the wrong ones.
  bool is_certain() const { return encoding.starts_with("UTF-"); }
};

/// Reads Unicode as itself, Chinese as GBK, and the rest as uchardet says. Nothing if the bytes fit none of these.
/// `code_page` takes uchardet's place for texts that are too short for it, and whose reading must never change.
std::optional<DecodedText> decode_text(std::string_view bytes, const char* code_page = nullptr);

/// Between two of iconv's encodings. Nothing if either is unknown or cannot hold the text.
std::optional<std::string> recoded(std::string_view bytes, const char* from, const char* to);

}  // namespace memlings
