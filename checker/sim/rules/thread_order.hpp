#pragma once
#include <array>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "sim/ptx/machine.hpp"

namespace memlings {

/// Which accesses of one launch's threads are ordered, by barriers or by fences with atomics.
///
/// Time is a counter that advances at each synchronisation. Fences and atomics are followed by warp, and without
/// matching their addresses, so that in doubt two accesses count as ordered.
class ThreadOrder {
 public:
  using Tick = std::uint32_t;
  /// Threads are numbered through the grid, each block padded to whole warps.
  using Thread = std::uint32_t;

  void start_launch(std::uint64_t threads_per_block);
  void start_block(std::uint32_t slot);
  void barrier(std::uint32_t slot);
  void warp_barrier(const ptx::Lanes& lanes);
  /// A fence, or an atomic that hands something over: earlier accesses can now be seen by whoever acquires.
  void release(const ptx::WarpId& warp);
  /// An atomic or a volatile read whose value the warp gets.
  void acquire(const ptx::WarpId& warp);

  Tick now() const { return now_; }
  Thread first_thread(const ptx::WarpId& warp) const {
    return static_cast<Thread>(warp.block * threads_per_block_ + warp.warp * ptx::warp_size);
  }
  std::uint32_t threads_per_block() const { return threads_per_block_; }
  /// When the block in `slot` last passed a barrier, or started.
  Tick barrier_tick(std::uint32_t slot) const { return blocks_[slot].barrier; }
  bool has_releases() const { return !warp_releases_.empty(); }

  /// Whether what `earlier` did at `tick` happens before what `later`, of the warp `warp`, does now.
  bool orders(Thread earlier, Tick tick, const ptx::WarpId& warp, Thread later) const;
  bool has_acquired_since(Tick tick, const ptx::WarpId& warp) const { return tick < acquired_by(warp); }
  /// Whether `later` has taken part in any synchronisation since `tick`.
  bool has_synchronised_since(Tick tick, const ptx::WarpId& warp, Thread later) const;

 private:
  struct Warp {
    Tick acquired = 0;
    std::array<Tick, ptx::warp_size> lanes_met{};
  };
  struct Block {
    Tick barrier = 0;
    Tick acquired = 0;
    Tick acquired_before_barrier = 0;
    std::vector<Warp> warps;
  };

  Tick acquired_by(const ptx::WarpId& warp) const;

  Tick now_ = 1;
  std::uint32_t threads_per_block_ = 0;
  std::vector<Block> blocks_;                        ///< By slot.
  std::unordered_map<Thread, Tick> warp_releases_;   ///< By warp: accesses before this tick have been released.
  std::unordered_map<Thread, Tick> block_releases_;  ///< The same for a whole block.
};

}  // namespace memlings
