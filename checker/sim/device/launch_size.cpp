#include "sim/device/launch_size.hpp"

#include <set>

#include "model/limits.hpp"

namespace memlings {
namespace {

/// One block may have a job of its own.
constexpr std::uint64_t fewest_sampled_blocks = 8;
/// The first blocks may be the heaviest, as in a triangle.
constexpr double margin = 1.5;

std::set<std::uint64_t> ends_and_middle(std::uint32_t extent) {
  return {0, extent / 2, extent - 1};
}

}  // namespace

double LaunchSample::estimated_units() const {
  return static_cast<double>(units) / static_cast<double>(blocks) * static_cast<double>(blocks_in_all);
}

bool LaunchSample::shows_too_large_for(std::uint64_t budget) const {
  return units >= limit::launch_sample_work && blocks >= fewest_sampled_blocks &&
         estimated_units() > margin * static_cast<double>(budget);
}

std::vector<std::uint64_t> edge_blocks(const ptx::Dim3& grid) {
  std::vector<std::uint64_t> blocks;
  for (const std::uint64_t z : ends_and_middle(grid.z)) {
    for (const std::uint64_t y : ends_and_middle(grid.y)) {
      for (const std::uint64_t x : ends_and_middle(grid.x)) blocks.push_back((z * grid.y + y) * grid.x + x);
    }
  }
  return blocks;
}

}  // namespace memlings
