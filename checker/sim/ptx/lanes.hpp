#pragma once
#include <array>
#include <bit>

#include "sim/ptx/machine.hpp"
#include "sim/ptx/types.hpp"

namespace memlings::ptx {

/// One value for each lane, whatever its register's width.
using LaneValues = std::array<u64, warp_size>;

constexpr LaneMask lane_bit(int lane) {
  return LaneMask{1} << lane;
}

/// Looking a lane's bit up vectorises on more hosts than shifting does.
template <class C>
constexpr std::array<C, warp_size> lane_bits = [] {
  std::array<C, warp_size> bits{};
  for (int lane = 0; lane < warp_size; ++lane) bits[lane] = lane_bit(lane);
  return bits;
}();

constexpr bool has_lane(LaneMask mask, int lane) {
  return (mask >> lane & 1) != 0;
}

constexpr int first_lane(LaneMask mask) {
  return std::countr_zero(mask);
}

/// `for (const int lane : LanesOf{mask})`
struct LanesOf {
  LaneMask mask;

  LanesOf begin() const { return *this; }
  static LanesOf end() { return {0}; }
  int operator*() const { return first_lane(mask); }
  void operator++() { mask &= mask - 1; }
  bool operator==(const LanesOf&) const = default;
};

}  // namespace memlings::ptx
