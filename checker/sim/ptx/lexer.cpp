#include "sim/ptx/lexer.hpp"

#include <algorithm>

#include "sim/ptx/program.hpp"

namespace memlings::ptx {
namespace {

bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

bool is_name_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_digit(c) || c == '_' || c == '$' || c == '%';
}

}  // namespace

// A fat binary pads its text with zeros.
Lexer::Lexer(std::string_view text) : text_(text.substr(0, text.find('\0'))) {
  scan();
}

Token Lexer::take() {
  if (at(Token::Kind::end)) fail("the text ends too early");
  const Token taken = next_;
  scan();
  return taken;
}

bool Lexer::accept(std::string_view text) {
  if (!at(text)) return false;
  scan();
  return true;
}

void Lexer::expect(std::string_view text) {
  if (!accept(text)) fail("expected `" + std::string(text) + "`");
}

std::string_view Lexer::expect(Token::Kind kind, std::string_view what) {
  if (!at(kind)) fail("expected " + std::string(what));
  return take().text;
}

void Lexer::fail(std::string_view problem) const {
  const std::string_view read = text_.substr(0, position_);
  const auto line = std::count(read.begin(), read.end(), '\n') + 1;
  throw SyntaxError("line " + std::to_string(line) + " of the PTX: " + std::string(problem));
}

void Lexer::skip_blanks() {
  while (position_ < text_.size()) {
    const char c = text_[position_];
    if (c == ' ' || (c >= '\t' && c <= '\r')) {
      ++position_;
    } else if (c == '/' && char_at(position_ + 1) == '/') {
      position_ = std::min(text_.find('\n', position_), text_.size());
    } else if (c == '/' && char_at(position_ + 1) == '*') {
      const std::size_t close = text_.find("*/", position_ + 2);
      if (close == text_.npos) fail("a comment is never closed");
      position_ = close + 2;
    } else {
      return;
    }
  }
}

void Lexer::scan() {
  skip_blanks();
  if (position_ >= text_.size()) {
    next_ = {};
    return;
  }
  const std::size_t start = position_;
  const char first = text_[position_++];
  Token::Kind kind = Token::Kind::punctuation;
  if (first == '"') {
    kind = Token::Kind::string;
    for (; char_at(position_) != '"'; position_ += char_at(position_) == '\\' ? 2 : 1) {
      if (position_ >= text_.size()) fail("a string is never closed");
    }
    ++position_;
  } else if (first == '.' || is_name_character(first)) {
    kind = first == '.' ? Token::Kind::directive : is_digit(first) ? Token::Kind::number : Token::Kind::word;
    const bool is_decimal = is_digit(first) && (first != '0' || char_at(position_) == '.');
    for (;; ++position_) {
      const char c = char_at(position_);
      if (is_name_character(c) || (c == '.' && first != '.')) continue;
      if (is_decimal && (c == '-' || c == '+') && (text_[position_ - 1] | 0x20) == 'e') continue;
      if (c != ':' || char_at(position_ + 1) != ':') break;
      ++position_;
    }
  } else if (first < '!' || first > '~') {
    fail("a byte that is not text");
  }
  next_ = {kind, text_.substr(start, position_ - start)};
}

std::string unquoted(std::string_view token) {
  const std::string_view text = token.substr(1, token.size() - 2);
  const auto is_octal = [&](std::size_t at) { return at < text.size() && text[at] >= '0' && text[at] <= '7'; };
  std::string bytes;
  for (std::size_t at = 0; at < text.size();) {
    if (text[at++] != '\\') {
      bytes += text[at - 1];
    } else if (is_octal(at)) {
      int value = 0;
      for (const std::size_t end = at + 3; at < end && is_octal(at); ++at) value = value * 8 + (text[at] - '0');
      bytes += static_cast<char>(value);
    } else {
      const char escaped = text[at++];
      const std::size_t control = std::string_view("bfnrt").find(escaped);
      bytes += control == text.npos ? escaped : "\b\f\n\r\t"[control];
    }
  }
  return bytes;
}

}  // namespace memlings::ptx
