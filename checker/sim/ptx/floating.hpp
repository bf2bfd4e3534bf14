#pragma once
#include <bit>
#include <cmath>

#include "sim/ptx/types.hpp"

namespace memlings::ptx {

/// The card has one single-precision NaN.
template <class... Inputs>
float as_on_card(float result, Inputs...) {
  return result != result ? std::bit_cast<float>(0x7fff'ffff) : result;
}

inline double quieted(double nan) {
  return std::bit_cast<double>(std::bit_cast<u64>(nan) | u64{1} << 51);
}

/// In double precision it passes on the last NaN among the inputs, and otherwise makes a negative one.
template <class... Inputs>
double as_on_card(double result, Inputs... inputs) {
  double nan = std::bit_cast<double>(0xfff8'0000'0000'0000);
  ((nan = inputs != inputs ? inputs : nan), ...);
  return result != result ? quieted(nan) : result;
}

/// `min` and `max` ignore a NaN, and take -0 for less than +0.
template <class T>
T smaller(T a, T b) {
  using Bits = std::conditional_t<sizeof(T) == 8, u64, u32>;
  const T tie = std::bit_cast<T>(static_cast<Bits>(std::bit_cast<Bits>(a) | std::bit_cast<Bits>(b)));
  const T unequal = (a < b) | (b != b) ? a : b;
  return a == b ? tie : unequal;
}

template <class T>
T larger(T a, T b) {
  return -smaller(-a, -b);
}

/// `.sat` makes a NaN zero.
template <class T>
T saturated(T value) {
  const T capped = value > 1 ? 1 : value;
  return value > 0 ? capped : 0;
}

}  // namespace memlings::ptx
