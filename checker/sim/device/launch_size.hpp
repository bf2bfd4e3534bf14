/// @file
/// Tells early that a launch is too large to simulate, and which of its blocks are then still worth running.
#pragma once
#include <cstdint>
#include <vector>

#include "sim/ptx/machine.hpp"

namespace memlings {

/// Some finished blocks of a launch, and their work.
struct LaunchSample {
  std::uint64_t units = 0;
  std::uint64_t blocks = 0;
  std::uint64_t blocks_in_all = 0;

  double estimated_units() const;
  bool shows_too_large_for(std::uint64_t budget) const;
};

/// The corners of the grid and the middles of its edges and faces, where guards matter. In order.
std::vector<std::uint64_t> edge_blocks(const ptx::Dim3& grid);

}  // namespace memlings
