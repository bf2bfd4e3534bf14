#pragma once
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <unordered_map>

#include "sim/device/conflicts.hpp"
#include "sim/device/use_index.hpp"

namespace memlings {

/// What the operations that the host has not waited for did to each allocation.
///
/// Each search gives the first use, by stream and then newest first, that neither the host nor `after` is ordered after
/// and that `matches`.
class History {
 public:
  using Use = memlings::Use;
  using Predicate = std::function<bool(const Use&)>;

  /// The clocks of the host's present thread and of all its threads, which keep changing.
  History(const VectorClock& waited, const VectorClock& waited_by_all)
      : waited_(waited), waited_by_all_(waited_by_all) {}

  void add(const std::shared_ptr<const Operation>& operation, Footprint footprint);
  void forget(const Allocation& allocation) { records_.erase(&allocation); }

  const Use* find_unordered(const Allocation& allocation, const VectorClock& after, const Predicate& matches) const;
  /// These two are quick however many uses there are. `matches` must hold only for uses that conflict with `later`.
  const Use* find_unordered(const Footprint& later, const VectorClock& after, const Predicate& matches) const;
  const Use* find_unordered(const HostAccess& later, const Predicate& matches) const;

 private:
  /// Of one allocation.
  struct Record {
    std::map<std::uint32_t, std::list<Use>> streams;  ///< Oldest first.
    VectorClock all;
    UseIndex index;
    std::size_t additions_until_sweep = 0;
  };

  /// Null if every use of the allocation is ordered.
  const Record* record_with_unordered(const Allocation& allocation, const VectorClock& after) const;
  const Use* find_near(const Record& record, std::span<const Extent> extents, const VectorClock& after,
                       const Predicate& matches) const;
  bool is_ordered(const Use& use, const VectorClock& after) const;
  /// Forgetting older uses can hide a mistake, but cannot invent one.
  void trim(Record& record, std::list<Use>& uses) const;
  void sweep(Record& record) const;

  const VectorClock& waited_;
  const VectorClock& waited_by_all_;
  std::unordered_map<const Allocation*, Record> records_;
};

}  // namespace memlings
