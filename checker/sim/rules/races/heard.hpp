#pragma once
#include <unordered_map>
#include <vector>

#include "sim/rules/races/order_graph.hpp"

namespace memlings {

/// What one block has read of flags and atomics. Polls are many and questions few, so it sorts them only when asked.
class Heard {
 public:
  Tick latest = 0;

  void note_poll(std::uint64_t word, Tick tick) {
    constexpr std::size_t most_unsorted = 1 << 14;
    if (unsorted_.size() == most_unsorted) sort();
    unsorted_.emplace_back(word, tick);
  }

  /// 0 for never.
  Tick last_poll_of(std::uint64_t word) {
    sort();
    const auto poll = polls_.find(word);
    return poll == polls_.end() ? 0 : poll->second;
  }

  void clear() {
    latest = 0;
    unsorted_.clear();
    if (!polls_.empty()) polls_ = {};
  }

 private:
  void sort() {
    for (const auto& [word, tick] : unsorted_) polls_[word] = tick;
    unsorted_.clear();
  }

  std::vector<std::pair<std::uint64_t, Tick>> unsorted_;
  std::unordered_map<std::uint64_t, Tick> polls_;
};

}  // namespace memlings
