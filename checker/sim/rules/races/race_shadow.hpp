#pragma once
#include <cstdint>
#include <deque>
#include <unordered_map>
#include <vector>

#include "sim/device/allocation.hpp"
#include "sim/rules/races/page_pool.hpp"
#include "sim/rules/races/word_history.hpp"

namespace memlings {

struct RaceLine {
  RaceTrack reads;
  RaceTrack writes;
};

/// What the threads of one launch last did to each word, made as it is needed.
class RaceShadow {
 public:
  /// The lines of one allocation, until `clear`.
  class Lines {
   public:
    Lines(RaceShadow& shadow, const Allocation& allocation)
        : shadow_(shadow), allocation_(allocation), pages_(shadow.pages_of(allocation)) {}

    RaceLine& at(std::uint64_t offset) const {
      RaceLine*& page = pages_[offset / page_bytes];
      if (page == nullptr) [[unlikely]]
        page = shadow_.new_page(allocation_);
      return page[offset % page_bytes / RaceTrack::line_bytes];
    }

   private:
    RaceShadow& shadow_;
    const Allocation& allocation_;
    RaceLine** pages_;
  };

  RaceLine& line(const Allocation& allocation, std::uint64_t offset) { return Lines(*this, allocation).at(offset); }

  /// Gives each word of the track its own cell. Throws `Halt` when the shadow grows too large.
  RaceTrack::Words& words(RaceTrack& track) { return track.has_words() ? stored(track) : expand(track); }

  RaceCell cell(const RaceTrack& track, std::uint32_t word) {
    return track.has_words() ? stored(track)[word] : track.cell(word);
  }

  /// Histories lie on shelves, so that those of a block's shared memory can go at its barriers. Returns the number of
  /// an empty one.
  std::uint32_t new_history(std::uint32_t shelf);
  WordHistory& history(std::uint32_t shelf, std::uint32_t number) { return shelves_[shelf].histories[number]; }
  void add(AccessGroup& group, const RaceCell& cell, ptx::LaneMask lanes);
  void clear_shelf(std::uint32_t shelf) {
    if (shelf < shelves_.size()) shelves_[shelf].used = 0;
  }

  /// For the next launch. The cells' memory is kept, since fresh pages cost more than the work on them.
  void clear();

 private:
  static constexpr std::uint64_t page_bytes = 32768;
  static constexpr std::uint32_t tracks_per_batch = 256;
  struct Shelf {
    std::deque<WordHistory> histories;
    std::uint32_t used = 0;
  };
  struct Recent {
    const Allocation* allocation = nullptr;
    RaceLine** pages = nullptr;
  };

  RaceTrack::Words& stored(const RaceTrack& track) {
    return batches_[track.words_number() / tracks_per_batch][track.words_number() % tracks_per_batch];
  }
  RaceLine** pages_of(const Allocation& allocation) {
    return &allocation == recent_[0].allocation ? recent_[0].pages : find_pages(allocation);
  }
  RaceLine** find_pages(const Allocation& allocation);
  RaceLine* new_page(const Allocation& allocation);
  RaceTrack::Words& expand(RaceTrack& track);
  void check_size() const;

  PagePool pool_;
  std::unordered_map<const Allocation*, std::vector<RaceLine*>> pages_;
  std::array<Recent, 2> recent_;  ///< The latest first.
  std::uint64_t line_count_ = 0;
  std::vector<RaceTrack::Words*> batches_;
  std::uint32_t expanded_ = 0;
  std::deque<Shelf> shelves_;
  std::uint64_t history_bytes_ = 0;
};

}  // namespace memlings
