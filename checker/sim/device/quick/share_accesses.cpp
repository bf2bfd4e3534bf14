// The part of `ShareRunner` that carries out a warp's access. Nearly all of a large launch's time is spent here.
#include <cstring>
#include <utility>

#include "sim/device/quick/moves.hpp"
#include "sim/device/quick/share_runner.hpp"
#include "sim/device/traffic.hpp"
#include "support/processor.hpp"

namespace memlings::quick {

using ptx::Access;
using ptx::AccessKind;
using ptx::Space;

struct Accesses {
  /// So that an offset fits 32 bits.
  static constexpr std::uint64_t largest_allocation = std::uint64_t{1} << 32;
  using Runs = std::array<Run, ptx::warp_size>;

  static std::span<const Run> place_runs(const AccessShape& shape, Region& region, std::uint64_t offset, Runs& runs) {
    for (std::size_t index = 0; index < shape.run_count; ++index) {
      Run& run = runs[index] = shape.run_storage[index];
      run.allocation = &region.stand_in;
      run.offset += offset;
    }
    return {runs.data(), shape.run_count};
  }

  [[gnu::noinline]] static std::uint8_t cost_of(const Access& access, const AccessShape& shape, Region& region,
                                                std::uint64_t offset) {
    Runs storage;
    const std::span<const Run> runs = place_runs(shape, region, offset, storage);
    return static_cast<std::uint8_t>(shape.is_shared ? count_bank_conflicts(access, runs) : count_sectors(runs));
  }

  [[gnu::noinline]] static void tell_scouts(ShareRunner& runner, const Access& access, const AccessShape& shape,
                                            Region& region, std::uint64_t offset) {
    Runs storage;
    const KernelAccess event{runner.try_.launch, access, place_runs(shape, region, offset, storage)};
    for (const auto& scout : runner.scouts_) scout->on_kernel_access(event);
    runner.result_.tally.memory_units += work_cost::access + work_cost::run * shape.run_count;
  }

  static bool ask_to_watch(ShareRunner& runner, const Allocation* crowded) {
    if (runner.result_.ending == Ending::finished) runner.result_.crowded = crowded;
    return runner.end_share(Ending::needs_watching);
  }

  static void update_now(Access& access, const AccessShape& shape, std::byte* first) {
    for (const int lane : ptx::LanesOf{shape.mask}) {
      std::byte* const cell = first + shape.offsets[lane];
      if (access.result_is_used) std::memcpy(access.data + std::size_t{access.size} * lane, cell, access.size);
      access.update(access, lane, cell);
    }
  }

  static void update_later(ShareRunner& runner, const Access& access, const Region& region) {
    PendingAtomic atomic;  // NOLINT(cppcoreguidelines-pro-type-member-init): each part is set below.
    atomic.update = access.update;
    atomic.instruction = access.instruction;
    atomic.memory = region.data;
    atomic.lanes = access.lanes.mask;
    for (int lane = 0; lane < ptx::warp_size; ++lane) {
      atomic.offsets[lane] = static_cast<std::uint32_t>(access.addresses[lane] - region.address);
      atomic.operands[lane] = access.operands[0][lane];
    }
    runner.result_.atomics.push_back(atomic);
  }

  /// `whole` differs from `access` if some of its lanes overran.
  template <AccessKind kind, class SomeRegion>
  [[gnu::always_inline]] static bool perform(ShareRunner& runner, Access& access, const Access& whole,
                                             const AccessShape& shape, SomeRegion& region, std::uint64_t address) {
    constexpr bool is_shared = std::is_same_v<SomeRegion, SharedRegion>;
    const std::uint64_t offset = address - region.address;
    Trouble trouble = region.template mark<kind>(shape, offset, access.lanes.place);
    if (kind == AccessKind::store && shape.repeats_bytes) trouble = std::max(trouble, Trouble::crowded);
    if (access.may_signal()) trouble = std::max(trouble, is_shared ? Trouble::crowded : Trouble::beyond);
    if (trouble == Trouble::beyond) return runner.give_up();
    if (region.is_watched) {
      if (is_shared || kind != AccessKind::atomic) tell_scouts(runner, whole, shape, region, offset);
    } else if (trouble == Trouble::crowded) {
      if constexpr (is_shared) return ask_to_watch(runner, nullptr);
      if constexpr (!is_shared) return ask_to_watch(runner, &region.real());
    }

    Tally& tally = runner.result_.tally;
    tally.memory_units += work_cost::quick_access + shape.run_count;
    if (is_shared ? kind != AccessKind::atomic : access.space != Space::constant) {
      std::uint8_t& known = shape.costs[address % sector_bytes];
      const bool is_whole = &access == &whole;
      if constexpr (!is_shared) {
        if (kind != AccessKind::atomic || region.is_over_bus) {
          if (known == AccessShape::unknown_cost) known = cost_of(access, shape, region, offset);
          if (region.is_over_bus) tally.bus_sectors += known;
          count_request(tally.counts, kind, known);
        }
      } else if (is_whole) {
        if (known == AccessShape::unknown_cost) known = cost_of(access, shape, region, offset);
        tally.counts.bank_conflicts += known;
      } else {
        tally.counts.bank_conflicts += cost_of(whole, shape, region, offset);
      }
    }

    if constexpr (kind != AccessKind::atomic) {
      move<kind>(shape, region.data + offset, access.data);
    } else if constexpr (is_shared) {
      update_now(access, shape, region.data + offset);
    } else {
      update_later(runner, access, region);
    }
    return true;
  }

  static GlobalRegion* region_of(ShareRunner& runner, Allocation& allocation) {
    // A registered range has to be fetched from the program first.
    if (allocation.kind == MemoryKind::registered || allocation.size > largest_allocation) return nullptr;
    const bool is_watched = runner.try_.watched.contains(&allocation);
    return &runner.globals_.try_emplace(&allocation, allocation, is_watched, runner.try_.ledger, runner.visited_)
                .first->second;
  }

  static GlobalRegion*& latest_region(ShareRunner& runner, const Access& access) {
    return runner.latest_globals_[hash_of(access.instruction) % runner.latest_globals_.size()];
  }

  static Location locate(ShareRunner& runner, const Access& access, int lane) {
    const std::uint64_t address = access.addresses[lane];
    return access.space == Space::shared ? runner.shared_memory_.locate(0, address)
                                         : runner.try_.context.memory.locate(address);
  }

  static bool note_overrun(ShareRunner& runner, Access& access, ptx::LaneMask bad_lanes) {
    auto& events = runner.result_.tally.events;
    if (events.size() == Tally::most_events || access.kind == AccessKind::atomic) return false;
    for (const int lane : ptx::LanesOf{bad_lanes}) {
      if (!locate(runner, access, lane).is_forgiven()) return false;
      if (access.kind == AccessKind::load)
        std::fill_n(access.data + std::size_t{access.size} * lane, access.size, poison_byte);
    }
    Overrun overrun{access, {}, bad_lanes};
    std::copy_n(access.addresses, ptx::warp_size, overrun.addresses.begin());
    events.emplace_back(overrun);
    return true;
  }

  /// An instruction's first access to an allocation, or one with lanes that leave it.
  template <AccessKind kind>
  [[gnu::noinline]] static bool look_up_and_perform(ShareRunner& runner, Access& access) {
    Allocation* allocation = nullptr;
    ptx::LaneMask bad_lanes = 0;
    for (const int lane : ptx::LanesOf{access.lanes.mask}) {
      const std::uint64_t address = access.addresses[lane];
      if (address % access.size != 0) return runner.give_up();
      if (allocation != nullptr && address - allocation->address <= allocation->size - access.size) continue;
      const Location location = locate(runner, access, lane);
      if (!location.is_usable(access.size)) {
        bad_lanes |= ptx::lane_bit(lane);
      } else if (std::exchange(allocation, location.allocation) != nullptr) {
        return runner.give_up();
      }
    }
    if (bad_lanes != 0 && !note_overrun(runner, access, bad_lanes)) return runner.give_up();
    if (allocation == nullptr) return true;

    Access part = access;
    part.lanes.mask &= ~bad_lanes;
    const std::uint64_t address = part.addresses[ptx::first_lane(part.lanes.mask)];
    if (access.space == Space::shared) {
      SharedRegion& region = *std::ranges::find(runner.shared_, allocation->address, &Region::address);
      return perform<kind>(runner, part, access, *runner.shapes_.of(part, address), region, address);
    }
    GlobalRegion* const region = latest_region(runner, access) = region_of(runner, *allocation);
    if (region == nullptr) return runner.give_up();
    return perform<kind>(runner, part, access, *runner.shapes_.of(part, address), *region, address);
  }

  template <AccessKind kind>
  [[gnu::always_inline]] static bool find_and_perform(ShareRunner& runner, Access& access) {
    if (access.part_size != 0 || (kind == AccessKind::store && access.has_unwritten)) return runner.give_up();
    access.has_unwritten = false;
    const std::uint64_t address = access.addresses[ptx::first_lane(access.lanes.mask)];
    const AccessShape* shape = runner.shapes_.of(access, address);
    if (shape == nullptr || (address & (access.size - 1)) != 0) return runner.give_up();
    if (access.space == Space::shared) {
      for (SharedRegion& region : runner.shared_) {
        if (region.holds(address, *shape)) return perform<kind>(runner, access, access, *shape, region, address);
      }
    } else if (GlobalRegion* region = latest_region(runner, access); region != nullptr && region->holds(address, *shape)) {
      return perform<kind>(runner, access, access, *shape, *region, address);
    }
    return look_up_and_perform<kind>(runner, access);
  }

  template <AccessKind kind>
  [[gnu::flatten]] static bool on_any_host(ShareRunner& runner, Access& access) {
    return find_and_perform<kind>(runner, access);
  }

#if defined(__x86_64__)
  template <AccessKind kind>
  [[gnu::target("avx2,bmi,bmi2"), gnu::flatten]] static bool with_avx2(ShareRunner& runner, Access& access) {
    return find_and_perform<kind>(runner, access);
  }
#endif

  template <AccessKind kind>
  static ShareRunner::Accessor accessor() {
#if defined(__x86_64__)
    if (host_has_avx2()) return with_avx2<kind>;
#endif
    return on_any_host<kind>;
  }
};

ByKind<ShareRunner::Accessor> ShareRunner::accessors() {
  return {{Accesses::accessor<AccessKind::load>(), Accesses::accessor<AccessKind::store>(),
           Accesses::accessor<AccessKind::atomic>()}};
}

}  // namespace memlings::quick
