#include "sim/ptx/elementwise.hpp"
#include "sim/ptx/opcodes.hpp"

namespace memlings::ptx {
namespace {

using Kind = syntax::Operand::Kind;

const Instruction* copy_predicate(Warp& warp, const Instruction& instruction) {
  warp.set_predicate(instruction.out[0], warp.predicate(instruction.in[0]) ^ instruction.immediate);
  return &instruction + 1;
}

/// Sign-extends from bit `31 - mode`, if `From` is signed, and keeps the bits of `immediate`.
template <class To, class From>
struct Resize {
  [[gnu::always_inline]] static const Instruction* run(Warp& warp, const Instruction& instruction) {
    const Cell<From>* in = warp.cells<Cell<From>>(instruction.in[0]);
    const int unused = std::is_signed_v<From> ? instruction.mode : 0;
    const auto mask = static_cast<To>(instruction.immediate);
    return write_lanes<To>(warp, instruction, [=](int lane) {
      return static_cast<To>(static_cast<From>(in[lane] << unused) >> unused) & mask;
    });
  }
};

/// The bits of `immediate`, from bit `mode` on.
template <class From>
struct Extract {
  [[gnu::always_inline]] static const Instruction* run(Warp& warp, const Instruction& instruction) {
    const From* in = warp.cells<From>(instruction.in[0]);
    const int first = instruction.mode;
    const auto mask = static_cast<u32>(instruction.immediate);
    return write_lanes<u32>(warp, instruction, [=](int lane) { return static_cast<u32>(in[lane] >> first) & mask; });
  }
};

/// Replaces the bits of `immediate << mode` with the second input.
struct Insert {
  [[gnu::always_inline]] static const Instruction* run(Warp& warp, const Instruction& instruction) {
    const u32* into = warp.cells<u32>(instruction.in[0]);
    const u32* part = warp.cells<u32>(instruction.in[1]);
    const int first = instruction.mode;
    const u32 kept = ~(static_cast<u32>(instruction.immediate) << first);
    return write_lanes<u32>(warp, instruction, [=](int lane) { return (into[lane] & kept) | part[lane] << first; });
  }
};

template <class C>
struct Select {
  [[gnu::always_inline]] static const Instruction* run(Warp& warp, const Instruction& instruction) {
    const C* if_true = warp.cells<C>(instruction.in[0]);
    const C* if_false = warp.cells<C>(instruction.in[1]);
    const C predicate = warp.predicate(instruction.in[2]);
    return write_lanes<C>(warp, instruction, [=](int lane) {
      const C is_false = (lane_bits<C>[lane] & predicate) == 0 ? ~C{0} : 0;
      return (if_false[lane] & is_false) | (if_true[lane] & ~is_false);
    });
  }
};

void emit_extract(Builder& builder, Slot out, Slot in, unsigned first_bit, unsigned bits) {
  const Handler run = builder.width(in) == Width::wide ? vectorised<Extract<u64>>() : vectorised<Extract<u32>>();
  Instruction& extract = builder.emit(run, {out}, {in}, Flow::copies);
  extract.mode = first_bit;
  extract.immediate = static_cast<s64>(low_bits(bits));
}

void emit_insert(Builder& builder, Slot out, Slot into, Slot part, unsigned first_bit, unsigned bits) {
  Instruction& insert = builder.emit(vectorised<Insert>(), {out}, {into, part}, Flow::copies);
  insert.mode = first_bit;
  insert.immediate = static_cast<s64>(low_bits(bits));
}

void emit_join(Builder& builder, Slot out, Slot low, Slot high) {
  builder.emit(elementwise<u64, u32, u32>([](u64 a, u64 b) { return a | b << 32; }), {out}, {low, high}, Flow::copies);
}

void emit_pack(Builder& builder, Slot out, std::span<const syntax::Operand> parts, Type part_type) {
  const auto pack_word = [&](std::span<const syntax::Operand> in_word) {
    Slot word = builder.source(in_word.front(), part_type);
    for (unsigned index = 1; index < in_word.size(); ++index) {
      const Slot so_far = std::exchange(word, builder.temporary(type::b32));
      emit_insert(builder, word, so_far, builder.source(in_word[index], part_type), index * part_type.bits,
                  part_type.bits);
    }
    return word;
  };
  if (builder.width(out) == Width::word) return emit_copy(builder, out, pack_word(parts));
  const Slot low = pack_word(parts.first(parts.size() / 2));
  emit_join(builder, out, low, pack_word(parts.last(parts.size() / 2)));
}

void decode_mov(Builder& builder) {
  const Type type = builder.take_type();
  const syntax::Operand& to = builder.operand(0);
  const syntax::Operand& from = builder.operand(1);
  if (to.kind != Kind::list && from.kind != Kind::list) {
    const Slot out = builder.target(to, type);
    const bool may_be_special = type.bits >= 32 && from.kind == Kind::name && !builder.symbol(from.name).declaration;
    if (may_be_special && emit_special_register(builder, out, from.name)) return;
    return emit_copy(builder, out, builder.source(from, type));
  }
  const std::vector<syntax::Operand>& parts = to.kind == Kind::list ? to.parts : from.parts;
  require((parts.size() == 2 || parts.size() == 4) && type.bits >= 8 * parts.size());
  const Type part_type{Type::Kind::untyped, static_cast<u8>(type.bits / parts.size())};
  if (to.kind != Kind::list) return emit_pack(builder, builder.target(to, type), parts, part_type);
  const Slot whole = builder.source(from, type);
  for (unsigned index = 0; index < parts.size(); ++index) {
    emit_extract(builder, builder.target(parts[index], part_type), whole, index * part_type.bits, part_type.bits);
  }
}

void decode_selp(Builder& builder) {
  const Type type = builder.take_type();
  emit_select(builder, builder.target(0, type), builder.source(1, type), builder.source(2, type),
              builder.source(3, type::pred));
}

void decode_cvta(Builder& builder) {
  const bool is_from_generic = builder.take("to");
  const u64 window = window_of(builder.take_space());
  require(builder.take_type().bits == 64);
  const Slot out = builder.target(0, type::b64);
  const Slot in = builder.source(1, type::b64);
  if (window == 0) return emit_copy(builder, out, in);
  emit_add(builder, out, in, is_from_generic ? -window : window);
}

StateSpace space_at(const LinkedModule& module, u64 address) {
  for (const StateSpace space : {StateSpace::shared, StateSpace::local, StateSpace::parameter}) {
    if (address - window_of(space) < window_size) return space;
  }
  for (const Variable& variable : module.variables()) {
    if (variable.space == Space::constant && address - variable.address < variable.size) return StateSpace::constant;
  }
  return StateSpace::global;
}

const Instruction* run_isspacep(Warp& warp, const Instruction& test) {
  LaneMask inside = 0;
  for (const int lane : LanesOf{warp.active}) {
    const StateSpace space = space_at(warp.grid.executable.module(), warp.cells<u64>(test.in[0])[lane]);
    // On the card, the parameters' window lies inside the global one.
    const bool is_inside = space == test.space || (space == StateSpace::parameter && test.space == StateSpace::global);
    if (is_inside) inside |= lane_bit(lane);
  }
  warp.set_predicate(test.out[0], inside);
  return &test + 1;
}

void decode_isspacep(Builder& builder) {
  const StateSpace space = builder.take_space();
  builder.emit(run_isspacep, {builder.target(0, type::pred)}, {builder.source(1, type::b64)}).space = space;
}

constexpr Opcode opcodes[] = {{"mov", decode_mov},
                              {"cvt", decode_conversion},
                              {"cvta", decode_cvta},
                              {"selp", decode_selp},
                              {"isspacep", decode_isspacep}};

}  // namespace

bool decode_move(Builder& builder) {
  return decode_from(opcodes, builder);
}

void emit_copy(Builder& builder, Slot out, Slot in) {
  const Width width = builder.width(out);
  constexpr auto same = [](auto value) { return value; };
  const Handler run = width == Width::predicate ? copy_predicate
                      : width == Width::word    ? elementwise<u32, u32>(same)
                                                : elementwise<u64, u64>(same);
  builder.emit(run, {out}, {in}, Flow::copies);
}

Slot emit_not(Builder& builder, Slot predicate) {
  require(builder.width(predicate) == Width::predicate);
  const Slot out = builder.temporary(type::pred);
  builder.emit(copy_predicate, {out}, {predicate}, Flow::shuffles).immediate = all_lanes;
  return out;
}

void emit_resize(Builder& builder, Slot out, Type to, Slot in, Type from) {
  if (from.bits == to.bits) return emit_copy(builder, out, in);
  if (from.bits > to.bits) return emit_extract(builder, out, in, 0, to.bits);
  if (to.bits <= 32 && !from.is_signed()) return emit_copy(builder, out, in);
  const Handler run = to.bits <= 32      ? vectorised<Resize<u32, s32>>()
                      : from.is_signed() ? vectorised<Resize<u64, s32>>()
                                         : vectorised<Resize<u64, u32>>();
  Instruction& resize = builder.emit(run, {out}, {in}, Flow::copies);
  resize.mode = 32 - from.bits;
  resize.immediate = static_cast<s64>(low_bits(to.bits));
}

void emit_select(Builder& builder, Slot out, Slot if_true, Slot if_false, Slot predicate) {
  require(builder.width(out) != Width::predicate);
  const Handler run = builder.width(out) == Width::wide ? vectorised<Select<u64>>() : vectorised<Select<u32>>();
  builder.emit(run, {out}, {if_true, if_false, predicate}, Flow::shuffles).steering_inputs = 0b100;
}

void emit_parameter_load(Builder& builder, Slot out, Type type, std::span<const Slot> words, u64 offset) {
  require(offset % std::min(type.bytes(), 4U) == 0 && offset / 4 < words.size() &&
          offset + type.bytes() <= words.size() * 4);
  const Slot word = words[offset / 4];
  if (type.bits == 64) return emit_join(builder, out, word, words[offset / 4 + 1]);
  if (type.bits == 32) return emit_copy(builder, out, word);
  emit_extract(builder, out, word, offset % 4 * 8, type.bits);
}

void emit_parameter_store(Builder& builder, Slot in, Type type, std::span<const Slot> words, u64 offset) {
  require(offset % std::min(type.bytes(), 4U) == 0 && offset / 4 < words.size() &&
          offset + type.bytes() <= words.size() * 4);
  const Slot word = words[offset / 4];
  if (type.bits < 32) return emit_insert(builder, word, word, in, offset % 4 * 8, type.bits);
  emit_extract(builder, word, in, 0, 32);
  if (type.bits == 64) emit_extract(builder, words[offset / 4 + 1], in, 32, 32);
}

}  // namespace memlings::ptx
