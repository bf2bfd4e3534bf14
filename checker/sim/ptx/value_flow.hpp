/// @file
/// Where stored values come from, and where loaded ones go. A race's harm depends on both. Registers are still numbers.
#pragma once
#include "sim/ptx/code.hpp"

namespace memlings::ptx {

/// Sets each store's `spread`. In doubt it is the smaller.
void mark_spreads(Code& code);

/// Sets each load's `load_use`. In doubt it is a guard.
void mark_load_uses(Code& code, bool is_kernel);

}  // namespace memlings::ptx
