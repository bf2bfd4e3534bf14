#pragma once
#include <tuple>

#include "output/picture/ledger.hpp"
#include "sim/device/events.hpp"

namespace memlings::picture {

/// Keeps one warp's addresses for each access in a kernel's source, and what operations touch of pitched memory.
class CloseUps {
 public:
  explicit CloseUps(Ledger& ledger) : ledger_(ledger) {}

  void start_launch(const LaunchEvent& launch);
  bool wants_warps() const { return accesses_left_ > 0; }
  void take(const KernelAccess& access);
  void take(const BadAccess& bad);
  void take(const Operation& operation, const Footprint& footprint);

  void write_to(Recording& recording) const;

 private:
  struct Sample {
    std::optional<WarpSample> warp;
    std::pair<int, std::uint32_t> weight;  ///< Active lanes, then cost: the heaviest warp is kept.
    int tries = 0;
  };
  /// The kernel, the line, the kind of access, its size, the allocation's line or shared address, and "is faulty".
  using Key = std::tuple<const ptx::Kernel*, Place, ptx::AccessKind, std::uint32_t, std::uint64_t, bool>;

  Sample* sample_for(const LaunchEvent& launch, const ptx::Access& access, const Allocation& allocation, bool is_bad);
  WarpSample describe(const LaunchEvent& launch, const ptx::Access& access, const Allocation& allocation,
                      ptx::LaneMask bad_lanes, std::uint32_t cost);

  Ledger& ledger_;
  std::map<const ptx::Kernel*, int> launches_;
  int accesses_left_ = 0;
  std::map<Key, std::size_t> sample_numbers_;
  std::deque<Sample> samples_;
  std::set<std::pair<Place, Place>> pitched_uses_;
  std::vector<PitchedUse> pitches_;
};

}  // namespace memlings::picture
