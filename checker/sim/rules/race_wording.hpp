#pragma once
#include "sim/rules/finding_log.hpp"

namespace memlings {

/// Why a race is only a warning: programs in books have it, and work.
enum class Excuse : std::uint8_t { none, lock_step, mark };

/// Races that have a repair of their own.
enum class Clash : std::uint8_t {
  other,
  total_set_late,    ///< An atomic, and a plain store.
  total_read_early,  ///< An atomic, and a plain load.
  fence_missing,     ///< The reader has had an atomic's result since the store.
};

/// An access of `thread` that nothing orders with an earlier one of `other_thread`.
struct Race {
  const KernelAccess& event;
  const Allocation& allocation;
  std::uint64_t offset = 0;
  std::uint32_t thread = 0;        ///< Numbered as `ThreadOrder` does.
  std::uint32_t other_thread = 0;  ///< The same as `thread` if it is not known.
  Place other_place = Place::unknown;
  bool other_writes = false;
  std::uint32_t threads_per_block = 0;
  bool is_within_block = false;
  Clash clash = Clash::other;
  Excuse excuse = Excuse::none;
};

Mistake describe_race(const Race& race);

}  // namespace memlings
