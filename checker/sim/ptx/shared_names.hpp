#pragma once
#include <map>
#include <span>
#include <string_view>
#include <utility>

#include "sim/ptx/syntax.hpp"

namespace memlings::ptx {

/// All `extern __shared__` arrays have one address. This finds which of their names an address was made from, within
/// one function.
class SharedNames {
 public:
  SharedNames(const syntax::Function& function, std::span<const std::string_view> symbols);

  /// For `Access::shared_name`.
  u8 of_address_in(const syntax::Statement& statement) const;

 private:
  /// The number of a name, or one of these.
  enum class Root : u8 { none = 0, several = 254, not_yet_known = 255 };

  using Key = std::pair<std::string_view, u32>;  ///< A name, and the scope that declares it.

  static Root either(Root one, Root other);
  static Root sum(Root one, Root other);
  Key key_of(const syntax::Statement& statement, const syntax::Operand& operand) const;
  Root root_of(const syntax::Statement& statement, const syntax::Operand& operand) const;
  Root result_of(const syntax::Statement& statement) const;

  std::map<Key, Root> roots_;  ///< Of the symbols and the registers.
};

}  // namespace memlings::ptx
