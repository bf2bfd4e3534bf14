#include "sim/ptx/shared_names.hpp"

#include <algorithm>
#include <utility>

namespace memlings::ptx {
namespace {

using Kind = syntax::Operand::Kind;

std::span<const syntax::Operand> targets_of(const syntax::Statement& statement) {
  if (statement.operands.empty() || statement.operands.front().kind == Kind::address) return {};
  const syntax::Operand& first = statement.operands.front();
  return first.parts.empty() ? std::span(&first, 1) : std::span(first.parts);
}

}  // namespace

SharedNames::SharedNames(const syntax::Function& function, std::span<const std::string_view> symbols) {
  if (symbols.size() < 2 || symbols.size() >= static_cast<std::size_t>(Root::several)) return;
  for (const syntax::Declaration& declared : function.declarations)
    roots_[{declared.name, declared.scope}] = Root::none;
  for (const syntax::Statement& statement : function.statements) {
    for (const syntax::Operand& target : targets_of(statement)) {
      if (!target.name.empty()) roots_[key_of(statement, target)] = Root::not_yet_known;
    }
  }
  for (std::size_t index = 0; index < symbols.size(); ++index)
    roots_[{symbols[index], 0}] = static_cast<Root>(index + 1);
  for (bool has_changed = true; std::exchange(has_changed, false);) {
    for (const syntax::Statement& statement : function.statements) {
      for (const syntax::Operand& target : targets_of(statement)) {
        if (target.name.empty()) continue;
        Root& root = roots_[key_of(statement, target)];
        const Root joined = either(root, result_of(statement));
        has_changed |= std::exchange(root, joined) != joined;
      }
    }
  }
}

u8 SharedNames::of_address_in(const syntax::Statement& statement) const {
  if (roots_.empty()) return 0;
  const auto address = std::ranges::find(statement.operands, Kind::address, &syntax::Operand::kind);
  const Root root = address != statement.operands.end() ? root_of(statement, *address) : Root::none;
  return root < Root::several ? static_cast<u8>(root) : 0;
}

SharedNames::Root SharedNames::either(Root one, Root other) {
  if (one == Root::not_yet_known || other == Root::not_yet_known) return std::min(one, other);
  return one == other ? one : Root::several;
}

SharedNames::Root SharedNames::sum(Root one, Root other) {
  if (one == Root::not_yet_known || other == Root::not_yet_known) return Root::not_yet_known;
  return one == Root::none || other == Root::none ? std::max(one, other) : Root::several;
}

SharedNames::Key SharedNames::key_of(const syntax::Statement& statement, const syntax::Operand& operand) const {
  const Key inner{operand.name, statement.scope};
  return roots_.contains(inner) ? inner : Key{operand.name, 0};
}

SharedNames::Root SharedNames::root_of(const syntax::Statement& statement, const syntax::Operand& operand) const {
  const auto known = roots_.find(key_of(statement, operand));
  return known != roots_.end() ? known->second : Root::none;
}

SharedNames::Root SharedNames::result_of(const syntax::Statement& statement) const {
  const std::string_view opcode = statement.opcode.substr(0, statement.opcode.find('.'));
  const auto input = [&](std::size_t index) {
    return index < statement.operands.size() ? root_of(statement, statement.operands[index]) : Root::none;
  };
  if (opcode == "mov" || opcode == "cvt" || opcode == "cvta") return input(1);
  if (opcode == "add") return sum(input(1), input(2));
  if (opcode == "mad") return input(3);
  if (opcode == "selp") return either(input(1), input(2));
  if (opcode == "sub" && input(2) == Root::none) return input(1);
  // What is loaded, or computed in another way, counts as an index. As an address by itself it has no name.
  return Root::none;
}

}  // namespace memlings::ptx
