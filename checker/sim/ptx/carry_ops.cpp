#include "sim/ptx/bit_operations.hpp"
#include "sim/ptx/opcodes.hpp"

namespace memlings::ptx {
namespace {

u64 sum(const Scalars& x) {
  return x.a + x.b + x.c;
}

u64 carry_of_sum(const Scalars& x) {
  const u64 room = low_bits(x.instruction.source_type.bits) - x.a;
  return x.b > room || (x.b == room && x.c != 0);
}

/// The card subtracts by adding the complement, so its flag means "no borrow". The documentation says the opposite, but
/// nvcc's own 128-bit division reads the flag of a subtraction with `addc`.
Scalars complemented(const Scalars& x) {
  return {x.a, ~x.b & low_bits(x.instruction.source_type.bits), x.c, 0, x.instruction};
}

u64 difference(const Scalars& x) {
  return sum(complemented(x));
}

u64 carry_of_difference(const Scalars& x) {
  return carry_of_sum(complemented(x));
}

u64 multiply_low(const Scalars& x) {
  return x.a * x.b;
}

struct Link {
  std::string_view opcode;
  LaneFunction result;
  LaneFunction carry_out;
  LaneFunction product = nullptr;
};

constexpr Link links[] = {
    {"add.cc", sum, carry_of_sum},
    {"addc", sum, carry_of_sum},
    {"sub.cc", difference, carry_of_difference},
    {"subc", difference, carry_of_difference},
    {"mad.lo.cc", sum, carry_of_sum, multiply_low},
    {"madc.lo", sum, carry_of_sum, multiply_low},
    {"mad.hi.cc", sum, carry_of_sum, lane::multiply_high},
    {"madc.hi", sum, carry_of_sum, lane::multiply_high},
};

}  // namespace

bool decode_carry_chain(Builder& builder) {
  const Link* link = find_row(links, builder);
  if (link == nullptr) return false;
  const bool reads_carry = builder.opcode().ends_with('c');
  const bool writes_carry = !reads_carry || builder.take("cc");
  const Type type = builder.take_type();
  Slot a = builder.source(1, type);
  Slot b = builder.source(2, type);
  if (link->product != nullptr) {
    const Slot product = builder.temporary(type);
    builder.emit_scalar(link->product, product, type, {a, b});
    a = product;
    b = builder.source(3, type);
  }
  const Slot carry_in = reads_carry ? builder.carry() : builder.constant(link->result == difference, type::b32);
  // The result may replace an input, and both it and the new carry need the old one.
  const Slot carry_out = builder.temporary(type::b32);
  if (writes_carry) builder.emit_scalar(link->carry_out, carry_out, type::b32, {a, b, carry_in}).source_type = type;
  builder.emit_scalar(link->result, builder.target(0, type), type, {a, b, carry_in});
  if (writes_carry) emit_copy(builder, builder.carry(), carry_out);
  return true;
}

}  // namespace memlings::ptx
