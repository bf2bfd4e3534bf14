#pragma once
#include "sim/ptx/types.hpp"

namespace memlings::ptx {

/// The value of the 16-bit float in the low half of `bits`.
double from_half(u64 bits);

/// Rounds once. Every NaN becomes the card's, 0x7fff.
u16 to_half(double value, Rounding rounding);

/// A whole number, whatever the host's rounding mode.
double to_integral(double value, Rounding rounding);

}  // namespace memlings::ptx
