#pragma once
#include "sim/device/quick/access_shapes.hpp"

namespace memlings::quick {

/// What each thread of an access has already done to the very same bytes.
enum class Earlier : std::uint8_t { nothing, loaded, stored };

/// The latest accesses of each warp to one region, so that `y[i] += x[i]` is not taken for two threads that meet.
class OwnAccesses {
 public:
  [[gnu::always_inline]] Earlier note(std::uint32_t warp, const AccessShape& shape, std::uint64_t offset, bool stores) {
    OfWarp& own = warps_[warp];
    if ((known_warps_ >> warp & 1) == 0) own.count = 0;
    known_warps_ |= 1U << warp;
    for (Entry& entry : std::span(own.entries).first(std::min(own.count, own.entries.size()))) {
      if (entry.offset != offset || entry.shape_key != shape.key) continue;
      return std::exchange(entry.has_stored, entry.has_stored || stores) ? Earlier::stored : Earlier::loaded;
    }
    own.entries[own.count++ % own.entries.size()] = {offset, shape.key, stores};
    return Earlier::nothing;
  }

  void forget() { known_warps_ = 0; }

 private:
  struct Entry {
    std::uint64_t offset;
    std::uint64_t shape_key;
    bool has_stored;
  };
  struct OfWarp {
    std::size_t count;
    std::array<Entry, 4> entries;
  };

  std::uint32_t known_warps_ = 0;
  std::array<OfWarp, 32> warps_{};
};

}  // namespace memlings::quick
