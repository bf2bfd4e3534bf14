#pragma once
#include <unordered_map>

#include "sim/device/observer.hpp"
#include "sim/execution/kernel_work.hpp"

namespace memlings {

/// Finds out which threads of each launch do the work.
class WorkCounter final : public Observer {
 public:
  WorkCounter(const SourceMap& sources, std::vector<KernelWork>& kernels) : sources_(sources), kernels_(kernels) {}

  bool watches_warps() const override { return true; }
  void on_launch(const LaunchEvent& launch) override;
  void on_block_start(std::uint32_t slot, std::uint64_t block) override;
  void on_kernel_access(const KernelAccess& event) override;
  void on_launch_end(const LaunchEnd& end) override;

 private:
  struct Writer {
    std::uint64_t warp = 0;
    bool was_repeated = false;
  };
  /// The accesses of a running block's threads, with room for whole warps.
  using BlockAccesses = std::vector<std::uint32_t>;

  void finish(BlockAccesses& block);
  void note_last_blocks(const KernelAccess& event);
  void sample_stores(const ptx::Access& access, const Run& run);

  const SourceMap& sources_;
  std::vector<KernelWork>& kernels_;
  KernelWork* running_ = nullptr;
  std::size_t lanes_per_block_ = 0;
  std::vector<BlockAccesses> blocks_;  ///< By slot.
  std::uint32_t busiest_thread_ = 0;
  std::unordered_map<std::uint64_t, Writer> writers_;  ///< By address.
};

}  // namespace memlings
