// Two uses of a byte conflict if one writes it, unless both are atomic. Whether they are ordered is for `History`.
#pragma once
#include "sim/device/events.hpp"

namespace memlings {

struct Conflict {
  std::uint64_t offset = 0;
  bool earlier_writes = false;
  bool later_writes = false;
};

/// Both are uses of one allocation. A volatile access counts as atomic.
std::optional<Conflict> conflict_between(const Footprint& earlier, const Footprint& later);
std::optional<Conflict> conflict_between(const Footprint& earlier, const HostAccess& later);

}  // namespace memlings
