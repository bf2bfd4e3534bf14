#pragma once
#include <vector>

#include "model/limits.hpp"
#include "sim/ptx/machine.hpp"
#include "sim/rules/races/race_track.hpp"

namespace memlings {

/// Accesses that need no order among themselves.
class AccessGroup {
 public:
  /// What some lanes of a warp did at one time. The cell's thread is the warp's first.
  struct Entry {
    RaceCell cell{};
    ptx::LaneMask lanes = 0;
  };

  const std::vector<Entry>& entries() const { return entries_; }
  bool has_any(Touches touches) const { return (touches_ & touches) != 0; }

  /// A full group keeps its earliest entries and the latest.
  void add(RaceCell cell, ptx::LaneMask lanes) {
    cell.thread -= cell.thread % ptx::warp_size;
    touches_ |= bit_of(cell.touch);
    if (!entries_.empty() && entries_.back().cell == cell) {
      entries_.back().lanes |= lanes;
      return;
    }
    const bool has_room = entries_.size() < limit::word_accesses;
    (has_room ? entries_.emplace_back() : entries_.back()) = {cell, lanes};
  }

  void clear() {
    entries_.clear();
    touches_ = 0;
  }

 private:
  std::vector<Entry> entries_;
  Touches touches_ = 0;
};

/// The accesses to a word that its two cells cannot hold: the last store, and what came after it.
struct WordHistory {
  RaceCell store{};
  AccessGroup updates;
  AccessGroup reads;
};

}  // namespace memlings
