#pragma once
#include <string>
#include <string_view>

namespace memlings::ptx {

struct Token {
  enum class Kind { end, word, directive, number, string, punctuation };

  Kind kind = Kind::end;
  /// A word keeps its inner dots (`ld.global.f32`, `%tid.x`), a directive its leading one, a string its quotes.
  std::string_view text;
};

/// Splits PTX into tokens, one ahead of the parser. Every failure is a `SyntaxError` that names the line.
class Lexer {
 public:
  explicit Lexer(std::string_view text);

  bool at(Token::Kind kind) const { return next_.kind == kind; }
  bool at(std::string_view text) const { return next_.text == text; }
  /// Fails at the end of the text.
  Token take();
  bool accept(std::string_view text);
  void expect(std::string_view text);
  std::string_view expect(Token::Kind kind, std::string_view what);
  [[noreturn]] void fail(std::string_view problem) const;

 private:
  void skip_blanks();
  void scan();
  char char_at(std::size_t position) const { return position < text_.size() ? text_[position] : '\0'; }

  std::string_view text_;
  std::size_t position_ = 0;
  Token next_;
};

/// The bytes that a string token stands for.
std::string unquoted(std::string_view token);

}  // namespace memlings::ptx
