#pragma once
#include "sim/device/allocation.hpp"
#include "sim/ptx/machine.hpp"
#include "sim/rules/races/company_log.hpp"

namespace memlings {

/// How far apart two threads are.
enum class Distance : std::uint8_t { within_warp, within_block, across_blocks };

/// What the earlier of two accesses has to do with the launch's locks.
enum class LockUse : std::uint8_t {
  none,
  after_opening,  ///< Its thread had opened its lock again.
  beside_holder,  ///< Its thread has opened no lock, but another of its block has.
  opens_by_plain_store,
};

/// Two accesses to the same bytes that need an order, and have none.
struct Race {
  const ptx::Access& access;  ///< The later one.
  const Allocation& allocation;
  std::uint64_t offset = 0;
  RaceCell earlier;
  RaceCell later;
  Distance distance = Distance::within_warp;
  const CompanyLog* company = nullptr;  ///< Set if the race is not with `earlier` itself, but with its company.
  bool keeps_value = false;             ///< The later one stores what is there.
  bool is_under_one_lock = false;       ///< A lock would order them, if it had its fences.
  bool has_heard_since = false;         ///< The later block has read a flag or an atomic's result in between.
  bool is_launch_orderless = false;     ///< So far it has had no barrier, no atomic and no volatile access.
  bool is_ordered_by_luck = false;      ///< By a lock that would not order them, had the later one taken it first.
  std::uint64_t earlier_byte = 0;       ///< The offset of one that `earlier` stands for.
  LockUse lock_use = LockUse::none;

  /// The earlier of the two that race. It takes a search.
  RaceCell rival(std::uint32_t threads_per_block) const {
    if (company == nullptr) return earlier;
    const std::uint32_t group_size = distance == Distance::across_blocks ? threads_per_block : ptx::warp_size;
    return company->company_of(earlier, allocation, earlier_byte, group_size);
  }
};

}  // namespace memlings
