#pragma once
#include "sim/device/allocation.hpp"
#include "sim/ptx/machine.hpp"
#include "sim/rules/races/race_track.hpp"

namespace memlings {

/// How far apart two threads are.
enum class Distance : std::uint8_t { within_warp, within_block, across_blocks };

/// Two accesses to the same bytes that need an order, and have none.
struct Race {
  const ptx::Access& access;  ///< The later one.
  const Allocation& allocation;
  std::uint64_t offset = 0;
  RaceCell earlier;
  RaceCell later;
  Distance distance = Distance::within_warp;
  bool is_earlier_thread_known = true;  ///< Of a third warp at a word, only its distance is kept.
  bool keeps_value = false;             ///< The later one stores what is there.
  bool is_under_one_lock = false;       ///< A lock would order them, if it had its fences.
  bool has_heard_since = false;         ///< The later block has read a flag or an atomic's result in between.
};

}  // namespace memlings
