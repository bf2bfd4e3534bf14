#include "sim/execution/work_counter.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "sim/ptx/lanes.hpp"

namespace memlings {
namespace {

/// A prime, so that the sample falls on every lane.
constexpr std::uint64_t elements_per_sample = 29;
constexpr std::size_t most_samples = 1 << 16;

}  // namespace

void WorkCounter::on_launch(const LaunchEvent& launch) {
  const ptx::Kernel& kernel = launch.kernel;
  const auto known =
      std::find_if(kernels_.begin(), kernels_.end(), [&](const KernelWork& it) { return it.symbol == kernel.symbol; });
  running_ = known != kernels_.end()
                 ? &*known
                 : &kernels_.emplace_back(KernelWork{kernel.symbol, kernel.name, sources_[launch.operation.call.place],
                                                     kernel.may_loop, kernel.reads_grid_size});
  ++running_->launches;
  running_->grids.insert({launch.launch.grid.x, launch.launch.grid.y, launch.launch.grid.z});
  lanes_per_block_ = (launch.launch.block.volume() + ptx::warp_size - 1) / ptx::warp_size * ptx::warp_size;
}

void WorkCounter::finish(BlockAccesses& block) {
  for (const std::uint32_t accesses : block) busiest_thread_ = std::max(busiest_thread_, accesses);
  block.clear();
}

void WorkCounter::on_block_start(std::uint32_t slot, std::uint64_t /*block*/) {
  if (slot >= blocks_.size()) blocks_.resize(slot + 1);
  finish(blocks_[slot]);
}

void WorkCounter::on_kernel_access(const KernelAccess& event) {
  const ptx::Access& access = event.access;
  if (access.space != ptx::Space::global || access.is_by_printf) return;
  BlockAccesses& block = blocks_[access.lanes.id.slot];
  block.resize(lanes_per_block_);
  std::uint32_t* const warp = block.data() + std::size_t{access.lanes.id.warp} * ptx::warp_size;
  for (const int lane : ptx::LanesOf{access.lanes.mask}) ++warp[lane];
  const int lane_count = std::popcount(access.lanes.mask);
  running_->accesses += lane_count;
  if (!event.runs.front().is_uniform) running_->own_accesses += lane_count;
  if (access.kind != ptx::AccessKind::atomic) {
    running_->plain_accesses += lane_count;
    if (lane_count == 1) ++running_->lone_accesses;
  }
  if (access.kind != ptx::AccessKind::load) note_last_blocks(event);
  if (access.kind != ptx::AccessKind::store) return;
  for (const Run& run : event.runs) sample_stores(access, run);
}

void WorkCounter::note_last_blocks(const KernelAccess& event) {
  const ptx::Dim3& grid = event.launch.launch.grid;
  std::uint64_t rest = event.access.lanes.id.block;
  std::size_t axis = 0;
  for (const std::uint32_t extent : {grid.x, grid.y, grid.z}) {
    running_->has_used_last_blocks.at(axis++) |= rest % extent == extent - 1;
    rest /= extent;
  }
}

void WorkCounter::sample_stores(const ptx::Access& access, const Run& run) {
  const std::uint64_t step = elements_per_sample * access.size;
  const std::uint64_t warp = access.lanes.id.block * ptx::warp_size + access.lanes.id.warp;
  const std::byte* const stored = access.data + std::size_t{access.size} * run.first_lane;
  for (std::uint64_t offset = (run.offset + step - 1) / step * step; offset < run.offset + run.bytes; offset += step) {
    if (writers_.size() == most_samples) return;
    const auto [entry, is_first] = writers_.try_emplace(run.allocation->address + offset, Writer{warp});
    Writer& writer = entry->second;
    if (is_first) ++running_->sampled_elements;
    if (writer.warp == warp || writer.was_repeated) continue;
    writer.warp = warp;
    writer.was_repeated = std::memcmp(run.allocation->data + offset, stored + (offset - run.offset), access.size) == 0;
    if (writer.was_repeated && running_->repeated_elements++ == 0) running_->repeated_at = sources_[access.lanes.place];
  }
}

void WorkCounter::on_launch_end(const LaunchEnd& /*end*/) {
  for (BlockAccesses& block : blocks_) finish(block);
  running_->busiest_threads_accesses += std::exchange(busiest_thread_, 0);
  writers_.clear();
}

}  // namespace memlings
