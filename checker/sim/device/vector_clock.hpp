#pragma once
#include <algorithm>
#include <cstdint>
#include <vector>

namespace memlings {

/// The `tick`th operation of a stream, counting from 1. Tick 0 lies before everything.
struct Moment {
  std::uint32_t stream = 0;
  std::uint32_t tick = 0;

  bool operator==(const Moment&) const = default;
};

/// For each stream, how many of its operations happen before some point.
class VectorClock {
 public:
  bool includes(Moment moment) const { return moment.tick <= (*this)[moment.stream]; }

  bool includes(const VectorClock& other) const {
    return std::all_of(other.moments_.begin(), other.moments_.end(), [&](Moment moment) { return includes(moment); });
  }

  std::uint32_t operator[](std::uint32_t stream) const {
    const auto entry = std::lower_bound(moments_.begin(), moments_.end(), stream, is_before);
    return entry != moments_.end() && entry->stream == stream ? entry->tick : 0;
  }

  void join(Moment moment) {
    const auto entry = std::lower_bound(moments_.begin(), moments_.end(), moment.stream, is_before);
    if (entry != moments_.end() && entry->stream == moment.stream) {
      entry->tick = std::max(entry->tick, moment.tick);
    } else {
      moments_.insert(entry, moment);
    }
  }

  void join(const VectorClock& other) {
    for (const Moment moment : other.moments_) join(moment);
  }

  /// Forgets what `known` includes, so that clocks stay short however many streams have come and gone.
  void drop(const VectorClock& known) {
    std::erase_if(moments_, [&](Moment moment) { return known.includes(moment); });
  }

  /// Keeps of that stream only what lies before `moment`.
  void stop_before(Moment moment) {
    std::erase_if(moments_, [&](Moment own) { return own.stream == moment.stream; });
    if (moment.tick > 1) join(Moment{moment.stream, moment.tick - 1});
  }

  const std::vector<Moment>& moments() const { return moments_; }

 private:
  static bool is_before(Moment moment, std::uint32_t stream) { return moment.stream < stream; }

  std::vector<Moment> moments_;  ///< In order of stream.
};

}  // namespace memlings
