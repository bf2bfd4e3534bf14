#include "sim/ptx/narrow_atomics.hpp"

#include <algorithm>

namespace memlings::ptx {
namespace {

bool rounds_down(const syntax::Statement& statement) {
  if (statement.opcode != "and.b64" || statement.operands.size() != 3) return false;
  const syntax::Operand& mask = statement.operands[2];
  return mask.is_number() && (mask.bits_as(type::b64) == ~u64{1} || mask.bits_as(type::b64) == ~u64{3});
}

}  // namespace

std::set<const syntax::Statement*> find_roundings_to_word(const syntax::Function& function,
                                                          std::span<const Attribution> attributions,
                                                          bool is_unoptimised) {
  if (std::ranges::none_of(attributions, &Attribution::is_narrow_atomic_code)) return {};
  const auto is_librarys = [&](const syntax::Statement& statement) {
    return attributions[statement.locations_before].is_narrow_atomic_code;
  };
  // The optimiser moves the statement away from its line, so only its uses tell whose it is.
  const auto serves_others = [&](const syntax::Statement& rounding) {
    return std::ranges::any_of(function.statements, [&](const syntax::Statement& user) {
      const auto use = std::ranges::find(user.operands, rounding.operands[0].name, &syntax::Operand::name);
      if (&user == &rounding || use == user.operands.end()) return false;
      return use->kind != syntax::Operand::Kind::address || use->value != 0 || !is_librarys(user);
    });
  };
  std::set<const syntax::Statement*> roundings;
  for (const syntax::Statement& statement : function.statements) {
    if (!rounds_down(statement)) continue;
    // Without optimisation, the address goes on to other functions.
    if ((is_unoptimised && is_librarys(statement)) || !serves_others(statement)) roundings.insert(&statement);
  }
  return roundings;
}

}  // namespace memlings::ptx
