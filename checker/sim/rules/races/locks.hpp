#pragma once
#include <limits>
#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "sim/rules/races/race.hpp"
#include "sim/rules/races/thread_order.hpp"

namespace memlings {

/// Which words of a launch are locks, and what their holders did before they fenced.
///
/// A thread takes a word by changing it with a swap. The word is a lock once that thread has set it back. What a holder
/// does before its first fence is in order with the next holder only because it came first, which timing decided.
class Locks {
 public:
  using Signal = ThreadOrder::Signal;

  explicit Locks(const ThreadOrder& order) : order_(order) {}

  void start_launch();
  void start_block(std::uint32_t slot);
  /// Each of these three comes after the same step of the order. A barrier may share another thread's fence.
  void barrier(std::uint32_t slot);
  void fence(const ptx::Lanes& lanes, ptx::Scope scope);
  void take(const Signal& signal, std::uint64_t found, bool acquires);
  /// The thread leaves `value` in the word. Returns whether that opens a lock.
  bool put(const Signal& signal, std::uint64_t value);
  /// Right after that, if it took a store that is neither atomic nor volatile.
  void note_plain_opening(std::uint64_t word, const RaceCell& store) { words_.at(word).plain_opening = store; }
  /// That store, once, unless the lock has been opened in another way since.
  std::optional<RaceCell> take_plain_opening(std::uint64_t word);
  LockUse use_at(Thread thread, Tick tick) const;

  bool is_held_by(const Signal& signal) const;
  bool is_lock(std::uint64_t word) const;
  /// Whether `later`, of the warp `warp`, holds a lock that `earlier` held last, and had not fenced for at `tick`.
  bool was_unfenced(Thread earlier, Tick tick, const ptx::WarpId& warp, Thread later) const;

 private:
  static constexpr Tick never = std::numeric_limits<Tick>::max();

  struct Hold {
    Thread thread = 0;
    Tick taken = never;
    Tick fenced_in_block = never;
    Tick fenced_on_device = never;
  };
  struct Word {
    std::optional<Hold> present;
    std::optional<Hold> previous;
    std::uint64_t free_value = 0;
    std::optional<RaceCell> plain_opening;
  };
  /// Of the word that a thread took last.
  struct Holder {
    Thread thread = 0;
    Word* word = nullptr;

    Hold* hold() const;
  };
  struct Block {
    std::vector<Holder> holders;  ///< By thread; empty while there is none.
    bool has_taken_since_barrier = false;
  };

  Thread thread_of(const Signal& signal) const { return order_.first_thread(signal.warp) + signal.lane; }
  void fence(const Holder& holder, ptx::Scope scope) const;

  const ThreadOrder& order_;
  std::unordered_map<std::uint64_t, Word> words_;
  std::vector<Block> blocks_;  ///< By slot.
  std::unordered_map<Thread, Tick> latest_openings_;
  std::unordered_set<Thread> opening_blocks_;
};

}  // namespace memlings
