#include <algorithm>
#include <functional>

#include "sim/ptx/bit_operations.hpp"
#include "sim/ptx/elementwise.hpp"
#include "sim/ptx/opcodes.hpp"

namespace memlings::ptx {
namespace {

template <class T>
using Doubled = std::conditional_t<sizeof(T) == 2, std::conditional_t<std::is_signed_v<T>, s32, u32>,
                                   std::conditional_t<std::is_signed_v<T>, s64, u64>>;

// The shapes of operands. Each names the handler for a host type `T`.
// clang-format off
template <class T, class Op> struct Unary { static Handler get() { return elementwise<T, T>(Op{}); } };
template <class T, class Op> struct Binary { static Handler get() { return elementwise<T, T, T>(Op{}); } };
template <class T, class Op> struct Ternary { static Handler get() { return elementwise<T, T, T, T>(Op{}); } };
template <class T, class Op> struct Shift { static Handler get() { return elementwise<T, T, u32>(Op{}); } };
template <class T, class Op> struct Widening { static Handler get() { return elementwise<Doubled<T>, T, T>(Op{}); } };
template <class T, class Op> struct WideningSum {
  static Handler get() { return elementwise<Doubled<T>, T, T, Doubled<T>>(Op{}); }
};
// clang-format on

/// For operations that are the same with and without a sign.
template <template <class, class> class Shape, class Op>
Handler by_size(Type type) {
  if (type.bits == 16) return Shape<u16, Op>::get();
  return type.bits == 32 ? Shape<u32, Op>::get() : Shape<u64, Op>::get();
}

template <template <class, class> class Shape, class Op>
Handler by_signed_size(Type type) {
  if (type.bits == 16) return Shape<s16, Op>::get();
  return type.bits == 32 ? Shape<s32, Op>::get() : Shape<s64, Op>::get();
}

template <template <class, class> class Shape, class Op>
Handler by_type(Type type) {
  return type.is_signed() ? by_signed_size<Shape, Op>(type) : by_size<Shape, Op>(type);
}

template <template <class, class> class Shape, class Op>
Handler by_narrow_type(Type type) {
  if (type.bits == 16) return type.is_signed() ? Shape<s16, Op>::get() : Shape<u16, Op>::get();
  if (type.bits == 32) return type.is_signed() ? Shape<s32, Op>::get() : Shape<u32, Op>::get();
  return nullptr;
}

template <class Op>
const Instruction* combine_predicates(Warp& warp, const Instruction& instruction) {
  warp.set_predicate(instruction.out[0], Op{}(warp.predicate(instruction.in[0]), warp.predicate(instruction.in[1])));
  return &instruction + 1;
}

template <class Op>
Handler logical(Type type) {
  if (type == type::pred) return combine_predicates<Op>;
  return type.bits == 64 ? Binary<u64, Op>::get() : Binary<u32, Op>::get();
}

// The library is built with -fwrapv, so signed overflow wraps as on the card.
using MultiplyAdd = decltype([](auto a, auto b, auto c) { return a * b + c; });
using WideProduct = decltype([]<class T>(T a, T b) { return Doubled<T>{a} * b; });
using WideProductSum = decltype([]<class T>(T a, T b, Doubled<T> c) { return Doubled<T>{a} * b + c; });
using Minimum = decltype([](auto a, auto b) { return a < b ? a : b; });
using Maximum = decltype([](auto a, auto b) { return a < b ? b : a; });
using Absolute = decltype([](auto a) { return a < 0 ? -a : a; });

/// Rounded toward zero. A `double` holds the quotient of narrower numbers well enough, and its division vectorises.
template <class T>
[[gnu::always_inline]] inline T truncated_quotient(T a, T b) {
  const bool negates = std::is_signed_v<T> && b == static_cast<T>(-1);
  const T divisor = b == 0 || negates ? 1 : b;
  const T quotient =
      sizeof(T) == 8 ? a / divisor : static_cast<T>(static_cast<double>(a) / static_cast<double>(divisor));
  return negates ? -quotient : quotient;
}

/// The card gives all ones for a division by zero.
using Quotient = decltype([]<class T>(T a, T b) -> T {
  return truncated_quotient(a, b) | (b == 0 ? static_cast<T>(-1) : 0);
});
using Remainder = decltype([]<class T>(T a, T b) -> T {
  return (a - truncated_quotient(a, b) * b) | (b == 0 ? static_cast<T>(-1) : 0);
});

using ShiftLeft = decltype([]<class T>(T a, u32 count) -> T {
  const T shifted = a << (count & (8 * sizeof(T) - 1));
  return count < 8 * sizeof(T) ? shifted : 0;
});
using ShiftRight = decltype([]<class T>(T a, u32 count) -> T {
  const T shifted = a >> std::min<u32>(count, 8 * sizeof(T) - 1);
  return std::is_signed_v<T> || count < 8 * sizeof(T) ? shifted : 0;
});

/// In place of `steering_inputs`, for an operation that does more than move bits.
constexpr u8 computes = 0xff;

struct Operation {
  std::string_view opcode;
  /// The result and the inputs: `t` has the instruction's type, `w` twice its bits, `u` 32 bits.
  std::string_view operands;
  Handler (*vectorised)(Type type) = nullptr;
  LaneFunction scalar = nullptr;
  u8 steering_inputs = computes;
  u8 mode = 0;
};

constexpr Operation operations[] = {
    {"add.sat", "ttt", nullptr, lane::add_saturating},
    {"add", "ttt", by_size<Binary, std::plus<>>},
    {"sub.sat", "ttt", nullptr, lane::subtract_saturating},
    {"sub", "ttt", by_size<Binary, std::minus<>>},
    {"mul.lo", "ttt", by_size<Binary, std::multiplies<>>},
    {"mul.wide", "wtt", by_narrow_type<Widening, WideProduct>},
    {"mul.hi", "ttt", nullptr, lane::multiply_high},
    {"mad.lo", "tttt", by_size<Ternary, MultiplyAdd>},
    {"mad.wide", "wttw", by_narrow_type<WideningSum, WideProductSum>},
    {"mad.hi", "tttt", nullptr, lane::multiply_high},
    {"div", "ttt", by_type<Binary, Quotient>},
    {"rem", "ttt", by_type<Binary, Remainder>},
    {"min", "ttt", by_type<Binary, Minimum>},
    {"max", "ttt", by_type<Binary, Maximum>},
    {"neg", "tt", by_size<Unary, std::negate<>>},
    {"abs", "tt", by_signed_size<Unary, Absolute>},
    {"and", "ttt", logical<std::bit_and<>>, nullptr, 0},
    {"or", "ttt", logical<std::bit_or<>>, nullptr, 0},
    {"xor", "ttt", logical<std::bit_xor<>>, nullptr, 0},
    {"shl", "ttu", by_size<Shift, ShiftLeft>, nullptr, 0b10},
    {"shr", "ttu", by_type<Shift, ShiftRight>, nullptr, 0b10},
    {"cnot", "tt", nullptr, [](const Scalars& x) -> u64 { return x.a == 0; }},
    {"mul24.lo", "ttt", nullptr, lane::multiply_24_low},
    {"mul24.hi", "ttt", nullptr, lane::multiply_24_high},
    {"mad24.lo", "tttt", nullptr, lane::multiply_24_low},
    {"mad24.hi", "tttt", nullptr, lane::multiply_24_high},
    {"sad", "tttt", nullptr, lane::add_absolute_difference},
    {"popc", "ut", nullptr, lane::count_ones},
    {"clz", "ut", nullptr, lane::count_leading_zeros},
    {"bfind.shiftamt", "ut", nullptr, lane::find_shift_amount},
    {"bfind", "ut", nullptr, lane::find_leading_bit},
    {"fns", "uuuu", nullptr, lane::find_nth_set},
    {"brev", "tt", nullptr, lane::reverse_bits, 0},
    {"bfe", "ttuu", nullptr, lane::extract_field, 0b110},
    {"bfi", "tttuu", nullptr, lane::insert_field, 0b1100},
    {"prmt", "uuuu", nullptr, lane::permute_bytes, 0b100},
    {"lop3", "uuuuu", nullptr, lane::look_up_table, 0b1000},
    {"shf.l.wrap", "uuuu", nullptr, lane::funnel_left, 0b100},
    {"shf.l.clamp", "uuuu", nullptr, lane::funnel_left, 0b100, 1},
    {"shf.r.wrap", "uuuu", nullptr, lane::funnel_right, 0b100},
    {"shf.r.clamp", "uuuu", nullptr, lane::funnel_right, 0b100, 1},
    {"bmsk.wrap", "uuu", nullptr, lane::make_mask},
    {"bmsk.clamp", "uuu", nullptr, lane::make_mask, computes, 1},
    {"szext.wrap", "uuu", nullptr, lane::extend_field, 0b10},
    {"szext.clamp", "uuu", nullptr, lane::extend_field, 0b10, 1},
    {"dp4a", "uuuu", nullptr, lane::dot_product_4},
    {"dp2a.lo", "uuuu", nullptr, lane::dot_product_2},
    {"dp2a.hi", "uuuu", nullptr, lane::dot_product_2, computes, 2},
};

void decode_operation(Builder& builder, const Operation& operation) {
  const Type type = builder.take_type();
  const bool is_logical = operation.vectorised != nullptr && operation.steering_inputs == 0;
  require(type.bits >= 16 || (type == type::pred && is_logical));
  require(builder.operand_count() == operation.operands.size());
  const auto type_of = [&](std::size_t index) {
    const char letter = operation.operands[index];
    require(letter != 'w' || type.bits < 64);
    return letter == 't' ? type : letter == 'u' ? type::b32 : Type{type.kind, static_cast<u8>(2 * type.bits)};
  };
  std::array<Slot, 5> inputs{};
  for (std::size_t index = 1; index < operation.operands.size(); ++index) {
    inputs[index - 1] = builder.source(index, type_of(index));
  }
  const Handler run = operation.vectorised != nullptr ? operation.vectorised(type) : run_scalar;
  Instruction& instruction = builder.emit(run, {builder.target(0, type_of(0))}, {});
  instruction.in = inputs;
  instruction.in_count = operation.operands.size() - 1;
  instruction.lane_function = operation.scalar;
  instruction.source_type = type;
  instruction.type = builder.opcode().starts_with("dp") ? builder.take_type() : type_of(0);
  instruction.mode = operation.mode;
  if (operation.steering_inputs != computes) {
    instruction.flow = Flow::shuffles;
    instruction.steering_inputs = operation.steering_inputs;
  }
}

void decode_not(Builder& builder) {
  const Type type = builder.take_type();
  const Slot in = builder.source(1, type);
  const Slot ones = builder.constant(~u64{0}, type);
  builder.emit(logical<std::bit_xor<>>(type), {builder.target(0, type)}, {in, ones}, Flow::shuffles);
}

constexpr Opcode others[] = {{"not", decode_not}};

}  // namespace

bool decode_integer(Builder& builder) {
  if (builder.has_floating_type()) return false;
  if (decode_carry_chain(builder)) return true;
  const Operation* operation = find_row(operations, builder);
  if (operation == nullptr) return decode_from(others, builder);
  decode_operation(builder, *operation);
  return true;
}

void emit_add(Builder& builder, Slot out, Slot in, u64 addend) {
  builder.emit(Binary<u64, std::plus<>>::get(), {out}, {in, builder.constant(addend, type::b64)});
}

}  // namespace memlings::ptx
