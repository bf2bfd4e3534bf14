#include <algorithm>
#include <cstdlib>

#include "sim/ptx/opcodes.hpp"

namespace memlings::ptx {
namespace {

/// The instructions on packed bytes and half-words behind `__vabsdiffu4` and its kin.
struct Operation {
  std::string_view stem;
  s64 (*apply)(s64 a, s64 b);
};

constexpr Operation operations[] = {
    {"vadd", [](s64 a, s64 b) { return a + b; }},
    {"vsub", [](s64 a, s64 b) { return a - b; }},
    {"vavrg", [](s64 a, s64 b) { return (a + b + (a + b >= 0)) >> 1; }},
    {"vabsdiff", [](s64 a, s64 b) -> s64 { return std::abs(a - b); }},
    {"vmin", [](s64 a, s64 b) { return std::min(a, b); }},
    {"vmax", [](s64 a, s64 b) { return std::max(a, b); }},
};

enum class Finish : u8 { wrap, saturate, accumulate };

/// `source_type` is that of one part, `immediate` the operation and `mode` the finish.
u64 apply_to_parts(const Scalars& x) {
  const Type part = x.instruction.source_type;
  const Finish finish{x.instruction.mode};
  const bool is_signed = x.instruction.type.is_signed();
  const auto largest = static_cast<s64>(low_bits(part.bits - is_signed));
  u64 result = finish == Finish::accumulate ? x.c : 0;
  for (unsigned bit = 0; bit < 32; bit += part.bits) {
    s64 value = operations[x.instruction.immediate].apply(static_cast<s64>(part.extend(x.a >> bit)),
                                                          static_cast<s64>(part.extend(x.b >> bit)));
    if (finish == Finish::saturate) value = std::clamp<s64>(value, is_signed ? ~largest : 0, largest);
    result += finish == Finish::accumulate ? value : (value & low_bits(part.bits)) << bit;
  }
  return result;
}

}  // namespace

bool decode_video(Builder& builder) {
  const std::string_view opcode = builder.opcode();
  const auto* operation = std::find_if(std::begin(operations), std::end(operations), [&](const Operation& row) {
    return opcode.substr(0, opcode.size() - 1) == row.stem;
  });
  if (operation == std::end(operations)) return false;
  const Type result = builder.take_type();
  const Type source = builder.take_type();
  require((opcode.ends_with('2') || opcode.ends_with('4')) && builder.take_type() == source && result.bits == 32);
  Instruction& instruction =
      builder.emit_scalar(apply_to_parts, builder.target(0, result), result,
                          {builder.source(1, type::b32), builder.source(2, type::b32), builder.source(3, type::b32)});
  instruction.source_type = {source.kind, static_cast<u8>(opcode.ends_with('2') ? 16 : 8)};
  instruction.immediate = operation - operations;
  instruction.mode = static_cast<u8>(builder.take("add")   ? Finish::accumulate
                                     : builder.take("sat") ? Finish::saturate
                                                           : Finish::wrap);
  return true;
}

}  // namespace memlings::ptx
