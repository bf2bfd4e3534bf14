#include "sim/device/engine_times.hpp"

#include <algorithm>

namespace memlings {

double EngineTimes::book(std::uint8_t thread, double ready_at, double seconds) {
  constexpr std::size_t most_bookings = 4096;
  double start = std::max(ready_at, last_end_of(thread));
  for (auto busy = starts_by_end_.upper_bound(start); busy != starts_by_end_.end() && busy->second < start + seconds;
       ++busy) {
    start = busy->first;
  }
  last_ends_.at(thread) = start + seconds;
  if (seconds > 0) starts_by_end_.emplace(start + seconds, start);
  if (starts_by_end_.size() > most_bookings) {
    // The oldest gaps are given up.
    starts_by_end_.erase(starts_by_end_.begin());
    starts_by_end_.begin()->second = 0;
  }
  return start;
}

}  // namespace memlings
