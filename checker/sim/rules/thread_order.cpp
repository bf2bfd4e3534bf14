#include "sim/rules/thread_order.hpp"

#include <algorithm>

namespace memlings {

void ThreadOrder::start_launch(std::uint64_t threads_per_block) {
  *this = {};
  threads_per_block_ =
      static_cast<std::uint32_t>((threads_per_block + ptx::warp_size - 1) / ptx::warp_size * ptx::warp_size);
}

void ThreadOrder::start_block(std::uint32_t slot) {
  if (blocks_.size() <= slot) blocks_.resize(slot + 1);
  // What the slot's earlier blocks left lies before this tick, and so orders nothing of this one.
  Block& block = blocks_[slot];
  block.barrier = ++now_;
  block.acquired = 0;
  block.acquired_before_barrier = 0;
  block.warps.resize(threads_per_block_ / ptx::warp_size);
  for (Warp& warp : block.warps) warp.acquired = 0;
}

void ThreadOrder::barrier(std::uint32_t slot) {
  blocks_[slot].barrier = ++now_;
  blocks_[slot].acquired_before_barrier = blocks_[slot].acquired;
}

void ThreadOrder::warp_barrier(const ptx::Lanes& lanes) {
  ++now_;
  auto& lanes_met = blocks_[lanes.id.slot].warps[lanes.id.warp].lanes_met;
  for (int lane = 0; lane < ptx::warp_size; ++lane) {
    if ((lanes.mask >> lane & 1U) != 0) lanes_met[lane] = now_;
  }
}

void ThreadOrder::release(const ptx::WarpId& warp) {
  warp_releases_[first_thread(warp) / ptx::warp_size] = ++now_;
  block_releases_[static_cast<Thread>(warp.block)] = blocks_[warp.slot].barrier;
}

void ThreadOrder::acquire(const ptx::WarpId& warp) {
  Block& block = blocks_[warp.slot];
  block.acquired = block.warps[warp.warp].acquired = ++now_;
}

ThreadOrder::Tick ThreadOrder::acquired_by(const ptx::WarpId& warp) const {
  const Block& block = blocks_[warp.slot];
  return std::max(block.acquired_before_barrier, block.warps[warp.warp].acquired);
}

bool ThreadOrder::orders(Thread earlier, Tick tick, const ptx::WarpId& warp, Thread later) const {
  if (earlier == later) return true;
  const Block& block = blocks_[warp.slot];
  const Thread block_begin = static_cast<Thread>(warp.block) * threads_per_block_;
  if (earlier - block_begin < threads_per_block_ && tick < block.barrier) return true;
  const auto& lanes_met = block.warps[warp.warp].lanes_met;
  const bool is_same_warp = earlier / ptx::warp_size == later / ptx::warp_size;
  if (is_same_warp && tick < std::min(lanes_met[earlier % ptx::warp_size], lanes_met[later % ptx::warp_size]))
    return true;
  if (!has_releases() || !has_acquired_since(tick, warp)) return false;
  const auto is_released = [&](const auto& releases, Thread key) {
    const auto release = releases.find(key);
    return release != releases.end() && tick < release->second;
  };
  return is_released(warp_releases_, earlier / ptx::warp_size) ||
         is_released(block_releases_, earlier / threads_per_block_);
}

bool ThreadOrder::has_synchronised_since(Tick tick, const ptx::WarpId& warp, Thread later) const {
  const Block& block = blocks_[warp.slot];
  return tick < block.barrier || tick < block.warps[warp.warp].lanes_met[later % ptx::warp_size] ||
         (has_releases() && has_acquired_since(tick, warp));
}

}  // namespace memlings
