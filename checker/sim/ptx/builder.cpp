#include "sim/ptx/builder.hpp"

#include <algorithm>

#include "sim/ptx/elementwise.hpp"
#include "sim/ptx/opcodes.hpp"

namespace memlings::ptx {
namespace {

using Kind = syntax::Operand::Kind;

constexpr u64 largest_parameter = 1 << 16;

bool is_register(const Symbol& symbol) {
  return symbol.declaration != nullptr && symbol.declaration->space == StateSpace::registers;
}

/// Splits off what comes before the first dot.
std::string_view take_part(std::string_view& text) {
  const std::string_view part = text.substr(0, text.find('.'));
  text.remove_prefix(std::min(part.size() + 1, text.size()));
  return part;
}

}  // namespace

void require(bool is_supported) {
  if (!is_supported) throw Unsupported{};
}

Builder::Builder(const LinkedModule& linked, const KernelLayout& kernel, const syntax::Function& source, Code& decoded)
    : module(linked), function(source), code(decoded), layout_(kernel), scopes_(linked, source) {
  for (const syntax::Declaration& declared : source.declarations) {
    if (declared.space == StateSpace::local) local_offset(declared);
  }
}

void Builder::begin_statement(const syntax::Statement& statement) {
  statement_ = &statement;
  modifiers_.clear();
  widenings_.clear();
  std::string_view rest = statement.opcode;
  opcode_ = take_part(rest);
  while (!rest.empty()) modifiers_.push_back(take_part(rest));
}

void Builder::finish_statement() {
  require(modifiers_.empty());
  for (const Widening& widening : widenings_) emit_resize(*this, widening.out, widening.to, widening.in, widening.from);
}

bool Builder::take_opcode(std::string_view pattern) {
  if (!pattern.starts_with(opcode_) || take_part(pattern) != opcode_) return false;
  for (std::string_view rest = pattern; !rest.empty();) {
    if (std::find(modifiers_.begin(), modifiers_.end(), take_part(rest)) == modifiers_.end()) return false;
  }
  while (!pattern.empty()) take(take_part(pattern));
  return true;
}

bool Builder::take(std::string_view modifier) {
  return std::erase(modifiers_, modifier) != 0;
}

bool Builder::take_any(std::initializer_list<std::string_view> modifiers) {
  bool any = false;
  for (const std::string_view modifier : modifiers) any |= take(modifier);
  return any;
}

Type Builder::take_type() {
  const auto found = std::find_if(modifiers_.begin(), modifiers_.end(), type_named);
  require(found != modifiers_.end());
  const Type taken = *type_named(*found);
  modifiers_.erase(found);
  return taken;
}

StateSpace Builder::take_space() {
  const auto found = std::find_if(modifiers_.begin(), modifiers_.end(), space_named);
  if (found == modifiers_.end()) return StateSpace::generic;
  const StateSpace taken = *space_named(*found);
  require(taken != StateSpace::registers);
  modifiers_.erase(found);
  return taken;
}

bool Builder::has_floating_type() const {
  return std::any_of(modifiers_.begin(), modifiers_.end(),
                     [](std::string_view modifier) { return type_named(modifier).value_or(type::b32).is_floating(); });
}

const syntax::Operand& Builder::operand(std::size_t index) const {
  require(index < operand_count());
  return statement_->operands[index];
}

const syntax::Label& Builder::label(const syntax::Operand& operand) const {
  const syntax::Label* found = scopes_.find_label(statement_->scope, operand.name);
  require(found != nullptr);
  return *found;
}

Slot Builder::register_of(const Symbol& symbol) {
  require(is_register(symbol) && symbol.declaration->size <= std::max(symbol.declaration->type.bytes(), 1U));
  const auto [entry, is_new] = registers_.try_emplace(symbol);
  if (is_new) entry->second = temporary(symbol.declaration->type);
  return entry->second;
}

Slot Builder::address_of(const syntax::Declaration& variable, Type type, u64 offset) {
  require(type.is_integer() && type.bits >= 32);
  if (const auto address = module.address_of(variable)) return constant(*address + offset, type);
  if (const auto start = kernel_parameter_offset(variable)) return constant(*start + offset, type);
  if (const auto shared = layout_.shared_offsets.find(&variable); shared != layout_.shared_offsets.end()) {
    return constant(shared->second + offset, type);
  }
  require(local_offsets_.contains(&variable));
  const Slot address = temporary(type);
  emit_local_address(*this, address, local_offset(variable) + offset);
  return address;
}

Slot Builder::source(const syntax::Operand& operand, Type type) {
  if (operand.is_number()) return constant(operand.bits_as(type) ^ operand.is_negated, type);
  require(operand.kind == Kind::name);
  const Symbol named = symbol(operand.name);
  if (named.declaration == nullptr) {
    if (const auto callee = module.find_function(operand.name))
      return constant(module.address_of_function(*callee), type);
    const Slot special = temporary(type.bits == 64 ? type::b64 : type::b32);
    require(type != type::pred && emit_special_register(*this, special, operand.name));
    if (type.bits < 32) emit_resize(*this, special, type, special, type::b32);
    return special;
  }
  if (!is_register(named)) return address_of(*named.declaration, type, operand.value);

  const Slot slot = register_of(named);
  const Type held = named.declaration->type;
  require(operand.value == 0 && held.bits >= type.bits && (held == type::pred) == (type == type::pred));
  if (operand.is_negated) return emit_not(*this, slot);
  if (held.bits == type.bits) return slot;
  const Slot narrowed = temporary(type);
  emit_resize(*this, narrowed, type, slot, held);
  return narrowed;
}

Slot Builder::target(const syntax::Operand& operand, Type type) {
  require(operand.kind == Kind::name);
  if (operand.name == "_") return temporary(type);
  const Symbol named = symbol(operand.name);
  const Slot slot = register_of(named);
  const Type held = named.declaration->type;
  require(held.bits >= type.bits && (held == type::pred) == (type == type::pred));
  if (held.bits == type.bits || (held.bits <= 32 && !type.is_signed())) return slot;
  return widenings_.emplace_back(Widening{slot, held, temporary(type), type}).in;
}

std::pair<Slot, Slot> Builder::target_pair(Type first, Type second) {
  const syntax::Operand& pair = operand(0);
  if (pair.kind != Kind::pair) return {target(pair, first), temporary(second)};
  return {target(pair.parts[0], first), target(pair.parts[1], second)};
}

Address Builder::address(const syntax::Operand& operand, StateSpace space) {
  require(operand.kind == Kind::address && operand.parts.empty());
  const auto offset = static_cast<s64>(operand.value);
  if (operand.name.empty()) return {constant(0, type::b64), offset};
  const Symbol named = symbol(operand.name);
  require(named.declaration != nullptr);
  if (is_register(named)) {
    require(named.declaration->type.bits >= 32);
    return {register_of(named), offset};
  }
  const StateSpace home = named.declaration->space;
  const u64 window = space != StateSpace::generic ? 0 : window_of(home);
  const Type type = space == StateSpace::shared ? type::b32 : type::b64;
  return {address_of(*named.declaration, type, window), offset};
}

Slot Builder::temporary(Type type) {
  code.widths.push_back(width_of(type));
  return code.widths.size() - 1;
}

Slot Builder::constant(u64 value, Type type) {
  value &= low_bits(type.bits);
  const auto [entry, is_new] = constants_.try_emplace({width_of(type), value});
  if (is_new) entry->second = code.constants.emplace_back(temporary(type), value).first;
  return entry->second;
}

Slot Builder::carry() {
  if (!carry_) carry_ = temporary(type::b32);
  return *carry_;
}

std::span<const Slot> Builder::words(const syntax::Declaration& parameter) {
  require(parameter.space == StateSpace::parameter && parameter.size <= largest_parameter);
  std::vector<Slot>& slots = words_[&parameter];
  while (slots.size() * 4 < parameter.size) slots.push_back(temporary(type::b32));
  return slots;
}

std::optional<u64> Builder::kernel_parameter_offset(const syntax::Declaration& parameter) const {
  for (std::size_t index = 0; function.is_kernel && index < function.parameters.size(); ++index) {
    if (&function.parameters[index] == &parameter) return layout_.kernel.parameters[index].offset;
  }
  return std::nullopt;
}

u64 Builder::local_offset(const syntax::Declaration& variable) {
  const auto [entry, is_new] = local_offsets_.try_emplace(&variable);
  if (is_new) {
    entry->second = rounded_up(code.local_bytes, std::max(variable.alignment, 4U));
    const u64 size = variable.space == StateSpace::parameter ? rounded_up(variable.size, 4) : variable.size;
    code.local_bytes = std::min(entry->second + size, window_size);
  }
  return entry->second;
}

Instruction& Builder::emit(Handler run, std::initializer_list<Slot> out, std::initializer_list<Slot> in, Flow flow) {
  require(run != nullptr);
  Instruction& instruction = code.instructions.emplace_back();
  instruction.run = run;
  instruction.flow = flow;
  instruction.place = attribution.place;
  instruction.place_is_users = attribution.is_users;
  instruction.place_is_guess = attribution.is_guess;
  instruction.is_tile_code = attribution.is_tile_code;
  instruction.is_algorithm_code = attribution.is_algorithm_code;
  for (const Slot slot : out) instruction.out.at(instruction.out_count++) = slot;
  for (const Slot slot : in) instruction.in.at(instruction.in_count++) = slot;
  return instruction;
}

Instruction& Builder::emit_scalar(LaneFunction lane_function, Slot out, Type result, std::initializer_list<Slot> in) {
  Instruction& instruction = emit(run_scalar, {out}, in);
  instruction.lane_function = lane_function;
  instruction.type = instruction.source_type = result;
  return instruction;
}

}  // namespace memlings::ptx
