#pragma once
#include "model/verdict.hpp"
#include "sim/device/profile.hpp"
#include "sim/ptx/machine.hpp"

namespace memlings {

/// How long a launch, or the part of it that has run, would take on a card.
struct LaunchTime {
  const ptx::Work& work;
  const KernelCounts& counts;
  std::uint64_t blocks = 0;

  /// `scale` stretches what grows with the number of blocks.
  double seconds_on(const Profile& profile, double scale = 1) const;
  /// To the launch's end.
  double estimate_on(const Profile& profile) const;
  bool outlasts_watchdog(const Profile& profile) const;
};

}  // namespace memlings
