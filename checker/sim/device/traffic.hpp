// What a warp's access costs, counted as Nsight Compute does.
#pragma once
#include "sim/device/events.hpp"

namespace memlings {

constexpr std::uint64_t sector_bytes = 32;

/// The distinct 32-byte sectors that the runs touch.
std::uint32_t count_sectors(std::span<const Run> runs);
/// The same for one or more lanes, each within one sector, at these offsets from an address.
std::uint32_t count_sectors(std::uint64_t base, std::span<const std::uint64_t> offsets);

/// Atomics are not counted.
inline void count_request(KernelCounts& counts, ptx::AccessKind kind, std::uint32_t sectors) {
  if (kind == ptx::AccessKind::atomic) return;
  ++(kind == ptx::AccessKind::load ? counts.load_requests : counts.store_requests);
  (kind == ptx::AccessKind::load ? counts.load_sectors : counts.store_sectors) += sectors;
}

/// The extra passes through shared memory that lanes need because they ask one bank for different words.
std::uint32_t count_bank_conflicts(const ptx::Access& access, std::span<const Run> runs);

}  // namespace memlings
