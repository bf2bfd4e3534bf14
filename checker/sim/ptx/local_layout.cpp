#include "sim/ptx/local_layout.hpp"

#include <algorithm>

#include "sim/ptx/syntax.hpp"

namespace memlings::ptx {
namespace {

using Kind = syntax::Operand::Kind;

/// A multiple of every alignment.
constexpr u64 gap = 1 << 14;

/// These registers hold the array's generic and local address.
bool names_array(const syntax::Operand& operand) {
  return operand.name == "%SP" || operand.name == "%SPL";
}

/// Arithmetic within a variable is `add.s64`, and never starts from the array's own register.
bool takes_address(const syntax::Statement& statement) {
  return statement.opcode == "add.u64" && statement.operands.size() == 3 && names_array(statement.operands[1]) &&
         statement.operands[2].kind == Kind::integer;
}

bool uses_array_otherwise(const syntax::Statement& statement) {
  if (takes_address(statement) || statement.operands.empty() || names_array(statement.operands.front())) return false;
  return std::ranges::any_of(statement.operands, [](const syntax::Operand& operand) {
    return names_array(operand) && operand.kind != Kind::address;
  });
}

}  // namespace

LocalLayout::LocalLayout(const syntax::Function& function) {
  const auto array = std::ranges::find(function.declarations, StateSpace::local, &syntax::Declaration::space);
  if (array == function.declarations.end() || !array->name.starts_with("__local_depot")) return;
  declared_bytes_ = array->size;
  if (std::ranges::any_of(function.statements, uses_array_otherwise)) return;
  for (const syntax::Statement& statement : function.statements) {
    const u64 offset = takes_address(statement) ? statement.operands[2].value : 0;
    if (offset != 0 && offset < array->size) starts_.push_back(offset);
  }
  std::ranges::sort(starts_);
  starts_.erase(std::unique(starts_.begin(), starts_.end()), starts_.end());
}

u64 LocalLayout::spread(u64 offset) const {
  if (static_cast<s64>(offset) < 0) return offset;
  return offset + gap * (std::ranges::upper_bound(starts_, offset) - starts_.begin());
}

LocalLayout::Variable LocalLayout::nearest(u64 spread_offset, u64 frame_size) const {
  const auto next = std::ranges::partition_point(starts_, [&](const u64& start) {
    const u64 gaps_before = &start - starts_.data() + 1;
    return static_cast<s64>(start + gaps_before * gap - gap / 2) <= static_cast<s64>(spread_offset);
  });
  const u64 start = next == starts_.begin() ? 0 : next[-1];
  return {start, start + gap * (next - starts_.begin()), (next == starts_.end() ? frame_size : *next) - start};
}

std::optional<syntax::Statement> LocalLayout::with_spread_offsets(const syntax::Statement& statement) const {
  if (starts_.empty() || std::ranges::none_of(statement.operands, names_array)) return std::nullopt;
  syntax::Statement moved = statement;
  if (takes_address(moved)) moved.operands[2].value = spread(moved.operands[2].value);
  for (syntax::Operand& operand : moved.operands) {
    if (operand.kind == Kind::address && names_array(operand)) operand.value = spread(operand.value);
  }
  return moved;
}

}  // namespace memlings::ptx
