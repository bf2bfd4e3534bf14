#pragma once
#include <array>
#include <map>

#include "guest/protocol/messages.hpp"

namespace memlings {

/// When one engine is busy. Each host thread's work takes its turn. Since threads have their own time, work that
/// reaches the card late may have been queued early, and then goes into a gap between that of other threads.
class EngineTimes {
 public:
  /// Takes the engine for `seconds`, as soon as it can be had from `ready_at` on, and returns when that is.
  double book(std::uint8_t thread, double ready_at, double seconds);
  double last_end_of(std::uint8_t thread) const { return last_ends_.at(thread); }

 private:
  std::map<double, double> starts_by_end_;
  std::array<double, protocol::max_clocks> last_ends_{};
};

}  // namespace memlings
