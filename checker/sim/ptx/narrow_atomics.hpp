#pragma once
#include <set>
#include <span>

#include "sim/ptx/places.hpp"

namespace memlings::ptx {

/// The `and` statements with which libcu++ rounds the address of a narrow atomic down to that of the word around it.
std::set<const syntax::Statement*> find_roundings_to_word(const syntax::Function& function,
                                                          std::span<const Attribution> attributions,
                                                          bool is_unoptimised);

}  // namespace memlings::ptx
