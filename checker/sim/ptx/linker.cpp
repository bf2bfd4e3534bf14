#include "sim/ptx/linker.hpp"

namespace memlings::ptx {
namespace {

constexpr u64 function_spacing = 16;

}  // namespace

LinkedModule::LinkedModule(std::string_view text, SourceMap& sources, const Program::Placer& place_variable)
    : text_(text), syntax_(syntax::parse(text_)), sources_(sources) {
  for (const syntax::Declaration& declared : syntax_.variables) {
    const auto [entry, is_new] = variables_by_name_.try_emplace(declared.name, &declared);
    if (!is_new && !declared.is_extern) entry->second = &declared;
  }
  for (const syntax::Declaration& declared : syntax_.variables) {
    if (find_variable(declared.name) == &declared) place(declared, place_variable);
  }
  for (u32 index = 0; index < syntax_.functions.size(); ++index) {
    const syntax::Function& function = syntax_.functions[index];
    const std::optional<u32> earlier = find_function(function.name);
    if (function.has_body && earlier && syntax_.functions[*earlier].has_body) {
      throw SyntaxError("the PTX defines `" + std::string(function.name) + "` twice");
    }
    if (function.has_body || !earlier) functions_by_name_[function.name] = index;
    for (const syntax::Declaration& declared : function.declarations) place(declared, place_variable);
  }
  for (const auto& [declared, index] : placed_) relocate(*declared, variables_[index]);
}

void LinkedModule::place(const syntax::Declaration& declared, const Program::Placer& place_variable) {
  if (declared.space != StateSpace::global && declared.space != StateSpace::constant) return;
  if (declared.is_extern) return;
  Variable variable{.name = std::string(declared.name),
                    .space = declared.space == StateSpace::global ? Space::global : Space::constant,
                    .is_managed = declared.is_managed,
                    .size = declared.size};
  variable.address = place_variable(variable);
  variable.initial_bytes = declared.initial_bytes;
  if (declared.name.starts_with("$str") || declared.name.starts_with("__unnamed_")) {
    const std::string_view bytes(reinterpret_cast<const char*>(declared.initial_bytes.data()),
                                 declared.initial_bytes.size());
    literals_[variable.address] = bytes.substr(0, bytes.find('\0'));
  }
  placed_[&declared] = variables_.size();
  variables_.push_back(std::move(variable));
}

void LinkedModule::relocate(const syntax::Declaration& declared, Variable& variable) const {
  for (const syntax::Relocation& relocation : declared.relocations) {
    u64 address = 0;
    if (const auto function = find_function(relocation.symbol)) {
      address = address_of_function(*function);
    } else if (const syntax::Declaration* target = find_variable(relocation.symbol)) {
      address = address_of(*target).value_or(0);
    } else {
      throw SyntaxError("the PTX initialises `" + variable.name + "` with `" + std::string(relocation.symbol) +
                        "`, which it does not declare");
    }
    const u64 value = (address + relocation.addend) >> relocation.shift;
    for (unsigned byte = 0; byte < relocation.size; ++byte) {
      variable.initial_bytes[relocation.offset + byte] = static_cast<std::byte>(value >> (8 * byte));
    }
  }
}

std::optional<u32> LinkedModule::find_function(std::string_view name) const {
  const auto found = functions_by_name_.find(name);
  if (found == functions_by_name_.end()) return std::nullopt;
  return found->second;
}

const syntax::Declaration* LinkedModule::find_variable(std::string_view name) const {
  const auto found = variables_by_name_.find(name);
  return found == variables_by_name_.end() ? nullptr : found->second;
}

std::optional<u64> LinkedModule::address_of(const syntax::Declaration& variable) const {
  const auto found = placed_.find(&variable);
  if (found == placed_.end()) return std::nullopt;
  return variables_[found->second].address;
}

u64 LinkedModule::address_of_function(u32 index) {
  return function_window + function_spacing * (u64{index} + 1);
}

std::optional<u32> LinkedModule::function_at(u64 address) const {
  const u64 index = (address - function_window) / function_spacing - 1;
  if (index >= syntax_.functions.size() || address != address_of_function(index)) return std::nullopt;
  return index;
}

std::optional<std::string_view> LinkedModule::literal_at(u64 address) const {
  const auto found = literals_.find(address);
  if (found == literals_.end()) return std::nullopt;
  return found->second;
}

}  // namespace memlings::ptx
