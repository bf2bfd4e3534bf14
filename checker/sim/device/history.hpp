#pragma once
#include <deque>
#include <map>
#include <memory>
#include <unordered_map>

#include "sim/device/operation.hpp"

namespace memlings {

/// What the operations that the host has not waited for did to each allocation.
class History {
 public:
  struct Use {
    std::shared_ptr<const Operation> operation;
    Footprint footprint;
  };

  /// The clocks of the host's present thread and of all its threads, which keep changing.
  History(const VectorClock& waited, const VectorClock& waited_by_all)
      : waited_(waited), waited_by_all_(waited_by_all) {}

  void add(const std::shared_ptr<const Operation>& operation, Footprint footprint);
  void forget(const Allocation& allocation) { uses_.erase(&allocation); }

  /// The first use, newest first in each stream, that neither the host nor `after` is ordered after and that `matches`.
  template <typename Predicate>
  const Use* find_unordered(const Allocation& allocation, const VectorClock& after, Predicate matches) const {
    const auto streams = uses_.find(&allocation);
    if (streams == uses_.end()) return nullptr;
    for (const auto& [stream, uses] : streams->second) {
      const std::uint32_t ordered_ticks = std::max(waited_[stream], after[stream]);
      for (auto use = uses.rbegin(); use != uses.rend() && use->operation->moment.tick > ordered_ticks; ++use) {
        if (matches(*use)) return &*use;
      }
    }
    return nullptr;
  }

 private:
  const VectorClock& waited_;
  const VectorClock& waited_by_all_;
  std::unordered_map<const Allocation*, std::map<std::uint32_t, std::deque<Use>>> uses_;
};

}  // namespace memlings
