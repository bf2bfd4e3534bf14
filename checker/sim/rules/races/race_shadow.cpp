#include "sim/rules/races/race_shadow.hpp"

#include "model/limits.hpp"
#include "sim/device/halt.hpp"

namespace memlings {

RaceLine** RaceShadow::find_pages(const Allocation& allocation) {
  std::swap(recent_[0], recent_[1]);
  if (recent_[0].allocation != &allocation) {
    recent_[0] = {&allocation, pages_.try_emplace(&allocation, allocation.size / page_bytes + 1).first->second.data()};
  }
  return recent_[0].pages;
}

RaceLine* RaceShadow::new_page(const Allocation& allocation) {
  const std::uint64_t lines =
      (std::min(allocation.size, page_bytes) + RaceTrack::line_bytes - 1) / RaceTrack::line_bytes;
  line_count_ += lines;
  check_size();
  return pool_.make<RaceLine>(lines);
}

RaceTrack::Words& RaceShadow::expand(RaceTrack& track) {
  if (++expanded_ / tracks_per_batch == batches_.size()) {
    check_size();
    batches_.push_back(pool_.make<RaceTrack::Words>(tracks_per_batch));
  }
  const RaceTrack before = track;
  track.give_words(expanded_);
  RaceTrack::Words& cells = stored(track);
  if (!before.is_empty()) {
    for (std::uint32_t word = 0; word < cells.size(); ++word) cells[word] = before.cell(word);
  }
  return cells;
}

std::uint32_t RaceShadow::new_history(std::uint32_t number_of_shelf) {
  if (shelves_.size() <= number_of_shelf) shelves_.resize(number_of_shelf + 1);
  Shelf& shelf = shelves_[number_of_shelf];
  if (shelf.used == shelf.histories.size()) {
    history_bytes_ += sizeof(WordHistory);
    check_size();
    shelf.histories.emplace_back();
  }
  WordHistory& history = shelf.histories[shelf.used];
  history.store = {};
  history.updates.clear();
  history.reads.clear();
  return shelf.used++;
}

void RaceShadow::add(AccessGroup& group, const RaceCell& cell, ptx::LaneMask lanes) {
  const std::size_t room = group.entries().capacity();
  group.add(cell, lanes);
  if (group.entries().capacity() == room) return;
  history_bytes_ += (group.entries().capacity() - room) * sizeof(AccessGroup::Entry);
  check_size();
}

void RaceShadow::check_size() const {
  if (line_count_ * sizeof(RaceLine) + std::uint64_t{expanded_} * sizeof(RaceTrack::Words) + history_bytes_ >
      limit::race_record_bytes) {
    throw Halt(Halt::Cause::over_memory, "a launch touches more memory than can be checked for races");
  }
}

void RaceShadow::clear() {
  pages_.clear();
  batches_.clear();
  pool_.rewind();
  recent_ = {};
  line_count_ = 0;
  expanded_ = 0;
  shelves_.clear();
  history_bytes_ = 0;
}

}  // namespace memlings
