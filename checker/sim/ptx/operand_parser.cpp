#include "sim/ptx/operand_parser.hpp"

#include <algorithm>
#include <bit>
#include <charconv>

#include "sim/ptx/half.hpp"

namespace memlings::ptx::syntax {
namespace {

using Kind = Operand::Kind;

constexpr int deepest_nesting = 16;
constexpr u64 largest_variable = u64{1} << 40;

Operand parse_number(Lexer& lexer) {
  const bool is_negative = lexer.accept("-");
  std::string_view text = lexer.expect(Token::Kind::number, "a number");
  const char prefix = text.size() > 2 && text[0] == '0' ? static_cast<char>(text[1] | 0x20) : '\0';
  Operand number{.kind = prefix == 'f' ? Kind::f32 : prefix == 'd' ? Kind::f64 : Kind::integer};
  const bool is_hexadecimal = prefix == 'x' || number.kind != Kind::integer;
  std::from_chars_result read{};
  if (!is_hexadecimal && text.find_first_of(".eE") != text.npos) {
    double value = 0;
    read = std::from_chars(text.data(), text.data() + text.size(), value);
    number = {.kind = Kind::f64, .value = std::bit_cast<u64>(value)};
  } else {
    const int base = is_hexadecimal ? 16 : prefix == 'b' ? 2 : text[0] == '0' ? 8 : 10;
    if (base == 16 || base == 2) text.remove_prefix(2);
    if (text.ends_with('U')) text.remove_suffix(1);
    read = std::from_chars(text.data(), text.data() + text.size(), number.value, base);
  }
  if (read.ec != std::errc{} || read.ptr != text.data() + text.size()) lexer.fail("a malformed number");
  if (is_negative && number.kind == Kind::integer) number.value = -number.value;
  if (is_negative && number.kind != Kind::integer) number.value ^= u64{1} << (number.kind == Kind::f32 ? 31 : 63);
  return number;
}

u64 parse_offset(Lexer& lexer) {
  u64 offset = 0;
  while (lexer.accept("+") || lexer.at("-")) offset += parse_number(lexer).value;
  return offset;
}

Operand parse_term(Lexer& lexer) {
  const bool is_negated = lexer.accept("!");
  Operand term = lexer.at(Token::Kind::word) ? Operand{.name = lexer.take().text} : parse_number(lexer);
  term.is_negated = is_negated;
  term.value += parse_offset(lexer);
  return term;
}

Operand parse_nested(Lexer& lexer, int depth) {
  if (depth > deepest_nesting) lexer.fail("an operand is nested too deeply");
  Operand operand;
  if (lexer.accept("[")) {
    operand = parse_term(lexer);
    operand.kind = Kind::address;
    while (lexer.accept(",")) operand.parts.push_back(parse_nested(lexer, depth + 1));  // Texture coordinates.
    lexer.expect("]");
  } else if (lexer.at("{") || lexer.at("(")) {
    const std::string_view close = lexer.take().text == "{" ? "}" : ")";
    operand.kind = Kind::list;
    while (!lexer.accept(close)) {
      if (!operand.parts.empty()) lexer.expect(",");
      operand.parts.push_back(parse_nested(lexer, depth + 1));
    }
  } else {
    operand = parse_term(lexer);
  }
  if (!lexer.accept("|")) return operand;
  return {.kind = Kind::pair, .parts = {operand, parse_term(lexer)}};
}

/// `name` or `generic(name)`, and an offset. Global addresses are generic already.
Relocation parse_symbol(Lexer& lexer) {
  Relocation relocation{.symbol = lexer.expect(Token::Kind::word, "a name")};
  if (relocation.symbol == "generic" && lexer.accept("(")) {
    relocation.symbol = lexer.expect(Token::Kind::word, "a name");
    lexer.expect(")");
  }
  relocation.addend = parse_offset(lexer);
  return relocation;
}

void parse_initial_element(Lexer& lexer, Declaration& variable) {
  Relocation relocation;
  u64 value = 0;
  if (lexer.at(Token::Kind::word)) {
    relocation = parse_symbol(lexer);
  } else if (const Operand number = parse_number(lexer); lexer.accept("(")) {
    // `0xFF00(name)` is one byte of an address in a packed struct.
    relocation = parse_symbol(lexer);
    relocation.shift = std::countr_zero(number.value) % 64;
    lexer.expect(")");
  } else {
    value = number.bits_as(variable.type);
  }
  if (!relocation.symbol.empty()) {
    relocation.offset = variable.initial_bytes.size();
    relocation.size = variable.type.bytes();
    variable.relocations.push_back(relocation);
  }
  for (unsigned byte = 0; byte < variable.type.bytes(); ++byte) {
    variable.initial_bytes.push_back(static_cast<std::byte>(value >> (8 * byte)));
  }
}

void parse_initialiser(Lexer& lexer, Declaration& variable, int depth) {
  if (depth > deepest_nesting) lexer.fail("an initialiser is nested too deeply");
  if (!lexer.accept("{")) return parse_initial_element(lexer, variable);
  for (bool is_first = true; !lexer.accept("}"); is_first = false) {
    if (!is_first) lexer.expect(",");
    parse_initialiser(lexer, variable, depth + 1);
  }
}

}  // namespace

u64 Operand::bits_as(Type type) const {
  if (type == type::pred) return value != 0;
  const bool is_converted = type.kind == Type::Kind::floating && !(kind == Kind::f32 && type.bits == 32);
  if (!is_converted) return value & low_bits(type.bits);
  const double real = kind == Kind::f64   ? std::bit_cast<double>(value)
                      : kind == Kind::f32 ? std::bit_cast<float>(static_cast<u32>(value))
                                          : static_cast<double>(static_cast<s64>(value));
  if (type == type::f16) return to_half(real, Rounding::nearest);
  return type == type::f64 ? std::bit_cast<u64>(real) : std::bit_cast<u32>(static_cast<float>(real));
}

u64 parse_count(Lexer& lexer, u64 largest) {
  const Operand number = parse_number(lexer);
  if (number.kind != Kind::integer || number.value > largest) lexer.fail("a number is out of range");
  return number.value;
}

Operand parse_operand(Lexer& lexer) {
  return parse_nested(lexer, 0);
}

Declaration parse_attributes(Lexer& lexer) {
  Declaration declared;
  const auto space = space_named(lexer.expect(Token::Kind::directive, "a state space").substr(1));
  if (!space) lexer.fail("expected a state space");
  declared.space = *space;
  u64 elements = 1;
  bool has_type = false;
  bool describes_pointee = false;
  while (lexer.at(Token::Kind::directive)) {
    const std::string_view word = lexer.take().text.substr(1);
    if (word == "align") {
      const u64 alignment = parse_count(lexer, 1 << 20);
      if (!std::has_single_bit(alignment)) lexer.fail("an alignment is not a power of two");
      if (!describes_pointee) declared.alignment = alignment;
    } else if (word == "attribute") {
      lexer.expect("(");
      while (!lexer.accept(")")) declared.is_managed |= lexer.take().text == ".managed";
    } else if (word == "v2" || word == "v4") {
      elements = word[1] - '0';
    } else if (word == "ptr" || (describes_pointee && space_named(word))) {
      describes_pointee = true;
    } else {
      // Texture references and types that we lack matter only to instructions that we lack too.
      declared.type = type_named(word).value_or(type::b64);
      if (word == "b128") elements *= 2;
      has_type = true;
    }
  }
  if (!has_type) lexer.fail("a declaration has no type");
  declared.size = elements * std::max(declared.type.bytes(), 1U);
  declared.alignment = std::max<u64>(declared.alignment, std::bit_floor(declared.size));
  return declared;
}

Declaration parse_declarator(Lexer& lexer, const Declaration& attributes) {
  Declaration declared = attributes;
  declared.name = lexer.expect(Token::Kind::word, "a name");
  if (lexer.accept("<")) {
    declared.range = parse_count(lexer);
    lexer.expect(">");
  }
  while (lexer.accept("[")) {
    declared.size *= lexer.at("]") ? 0 : parse_count(lexer, largest_variable / std::max<u64>(declared.size, 1));
    lexer.expect("]");
  }
  if (lexer.accept("=")) {
    parse_initialiser(lexer, declared, 0);
    if (declared.size == 0) declared.size = declared.initial_bytes.size();
    if (declared.initial_bytes.size() > declared.size) lexer.fail("an initialiser is longer than its variable");
  }
  return declared;
}

}  // namespace memlings::ptx::syntax
