#include "sim/device/launch_time.hpp"

#include <algorithm>

#include "sim/device/traffic.hpp"

namespace memlings {
namespace {

/// Enough of a launch to judge the rest by.
constexpr std::uint64_t fair_sample_instructions = 20'000'000;

}  // namespace

double LaunchTime::seconds_on(const Profile& profile, double scale) const {
  const auto sectors = static_cast<double>(counts.load_sectors + counts.store_sectors);
  // An exercise's card is slow so that its work takes time. A grid's spare threads cost a real card next to nothing.
  const auto instructions = static_cast<double>(work.instructions - work.idle_instructions);
  return profile.launch_seconds +
         std::max({scale * instructions / profile.instructions_per_second,
                   scale * sectors * sector_bytes / profile.memory_bytes_per_second,
                   static_cast<double>(work.longest_warp) * profile.seconds_per_dependent_instruction});
}

double LaunchTime::estimate_on(const Profile& profile) const {
  const std::uint64_t begun = std::min(blocks, work.finished_blocks + 1);
  return seconds_on(profile, static_cast<double>(blocks) / static_cast<double>(begun));
}

bool LaunchTime::outlasts_watchdog(const Profile& profile) const {
  const double limit = profile.watchdog_seconds;
  if (limit == 0) return false;
  const bool is_fair_sample = work.instructions >= fair_sample_instructions;
  return seconds_on(profile) > limit || (is_fair_sample && estimate_on(profile) > 2 * limit);
}

}  // namespace memlings
