// Two uses of a byte conflict if one writes it, unless both are atomic. Whether they are ordered is for `History`.
#pragma once
#include <array>
#include <span>
#include <vector>

#include "sim/device/events.hpp"

namespace memlings {

struct UseKind {
  ByteSet Footprint::*bytes;
  bool writes;
  bool is_atomic;
};

/// Writes come first, since they are what a conflict should name.
inline constexpr std::array<UseKind, 4> use_kinds{{{&Footprint::writes, true, false},
                                                   {&Footprint::atomic_writes, true, true},
                                                   {&Footprint::reads, false, false},
                                                   {&Footprint::atomic_reads, false, true}}};

inline bool can_conflict(const UseKind& first, const UseKind& second) {
  return (first.writes || second.writes) && !(first.is_atomic && second.is_atomic);
}

/// The offsets from the first to the last byte that was used in one way.
struct Extent {
  const UseKind* kind = nullptr;
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
};

std::vector<Extent> extents_of(const Footprint& footprint);
Extent extent_of(const HostAccess& access);
bool may_conflict(std::span<const Extent> earlier, std::span<const Extent> later);

struct Conflict {
  std::uint64_t offset = 0;
  bool earlier_writes = false;
  bool later_writes = false;
};

/// Both are uses of one allocation. A volatile access counts as atomic.
std::optional<Conflict> conflict_between(const Footprint& earlier, const Footprint& later);
std::optional<Conflict> conflict_between(const Footprint& earlier, const HostAccess& later);

}  // namespace memlings
