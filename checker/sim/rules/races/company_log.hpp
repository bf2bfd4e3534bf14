#pragma once
#include <vector>

#include "sim/device/events.hpp"
#include "sim/rules/races/race_track.hpp"

namespace memlings {

/// The accesses that first brought another warp, or another block, to a word. The word's cell has no room to say who
/// that was, and only the wording of a race asks.
class CompanyLog {
 public:
  /// `model` has the warp's first thread, and each lane touches `size` bytes.
  void add(const Run& run, std::uint32_t size, const RaceCell& model) { entries_.push_back({run, size, model}); }
  void clear() { entries_.clear(); }

  /// An access of the kind of `kept`, at the offset `byte`, from outside its group of `group_size` threads.
  RaceCell company_of(const RaceCell& kept, const Allocation& allocation, std::uint64_t byte,
                      std::uint32_t group_size) const {
    for (auto entry = entries_.rbegin(); entry != entries_.rend(); ++entry) {
      auto [run, size, cell] = *entry;
      if (run.allocation != &allocation || byte - run.offset >= run.bytes || writes(cell.touch) != writes(kept.touch))
        continue;
      cell.thread += run.first_lane + static_cast<std::uint32_t>(byte - run.offset) / size;
      if (cell.thread / group_size != kept.thread / group_size) return cell;
    }
    return kept;
  }

 private:
  struct Entry {
    Run run;
    std::uint32_t size = 0;
    RaceCell model;
  };

  std::vector<Entry> entries_;
};

}  // namespace memlings
