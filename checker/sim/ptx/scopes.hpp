#pragma once
#include <map>
#include <optional>
#include <string_view>

#include "sim/ptx/linker.hpp"

namespace memlings::ptx {

/// A variable, or one register of a range such as `%r<9>`.
struct Symbol {
  const syntax::Declaration* declaration = nullptr;
  u64 index = 0;

  auto operator<=>(const Symbol&) const = default;
};

/// Looks names up from a block of a function outwards.
class Scopes {
 public:
  Scopes(const LinkedModule& module, const syntax::Function& function);

  /// Its `declaration` is null if the name is not declared.
  Symbol find(u32 scope, std::string_view name) const;
  const syntax::Label* find_label(u32 scope, std::string_view name) const;

 private:
  using Key = std::pair<u32, std::string_view>;

  const LinkedModule& module_;
  const syntax::Function& function_;
  std::map<Key, const syntax::Declaration*> singles_;
  std::map<Key, const syntax::Declaration*> ranges_;
  std::map<Key, const syntax::Label*> labels_;
};

}  // namespace memlings::ptx
