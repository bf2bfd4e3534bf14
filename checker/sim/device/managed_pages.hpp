#pragma once
#include "sim/device/events.hpp"
#include "sim/device/profile.hpp"

namespace memlings {

constexpr std::uint64_t managed_page_bytes = 4096;

/// Brings the pages of a range to the side that `migration` names, and adds those that had to come to its counts.
void bring_pages(Allocation& managed, std::uint64_t offset, std::uint64_t size, bool is_write, Migration& migration);

/// On the simulated clock.
double seconds_of(const Migration& migration, const Profile& profile);

}  // namespace memlings
