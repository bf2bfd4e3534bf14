#include "sim/ptx/half.hpp"

#include <algorithm>
#include <cmath>

namespace memlings::ptx {
namespace {

constexpr u16 sign_bit = 0x8000;
constexpr u16 infinity = 0x7c00;
constexpr int fraction_bits = 10;
constexpr int smallest_exponent = -14;

}  // namespace

double from_half(u64 bits) {
  const int exponent = (bits >> fraction_bits) & 31;
  const int fraction = bits & low_bits(fraction_bits);
  double magnitude = fraction == 0 ? INFINITY : NAN;
  if (exponent == 0) {
    magnitude = std::ldexp(fraction, smallest_exponent - fraction_bits);
  } else if (exponent < 31) {
    magnitude = std::ldexp(fraction + (1 << fraction_bits), exponent - 1 + smallest_exponent - fraction_bits);
  }
  return (bits & sign_bit) != 0 ? -magnitude : magnitude;
}

u16 to_half(double value, Rounding rounding) {
  if (std::isnan(value)) return 0x7fff;
  const u16 sign = std::signbit(value) ? sign_bit : 0;
  if (std::isinf(value)) return sign | infinity;
  if (value == 0) return sign;
  const int exponent = std::max(std::ilogb(value), smallest_exponent);
  const double steps = std::fabs(to_integral(std::ldexp(value, fraction_bits - exponent), rounding));
  // The leading bit of `steps` carries into the exponent field.
  const int magnitude = ((exponent - smallest_exponent) << fraction_bits) + static_cast<int>(steps);
  const bool may_overflow = rounding == Rounding::nearest || rounding == (sign != 0 ? Rounding::down : Rounding::up);
  return sign | std::min<int>(magnitude, may_overflow ? infinity : infinity - 1);
}

double to_integral(double value, Rounding rounding) {
  if (rounding == Rounding::toward_zero) return std::trunc(value);
  if (rounding == Rounding::down) return std::floor(value);
  if (rounding == Rounding::up) return std::ceil(value);
  const bool is_tie = std::fabs(value - std::trunc(value)) == 0.5;
  return is_tie ? 2 * std::round(value / 2) : std::round(value);
}

}  // namespace memlings::ptx
