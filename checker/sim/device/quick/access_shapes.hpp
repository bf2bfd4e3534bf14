#pragma once
#include <array>
#include <deque>
#include <span>

#include "sim/device/events.hpp"
#include "sim/ptx/lanes.hpp"

namespace memlings::quick {

/// Neighbouring instructions get different ones.
inline std::size_t hash_of(const ptx::Instruction* instruction) {
  return reinterpret_cast<std::uintptr_t>(instruction) / 64;
}

/// How the addresses of a warp's access lie, counted from its first lane's. Offsets below that one wrap around.
struct AccessShape {
  struct Piece {
    std::uint64_t offset;
    std::uint64_t bytes;
  };
  /// Of eight neighbouring lanes.
  enum class Group : std::uint8_t { scattered, in_a_row, at_one_address };
  static constexpr int group_lanes = 8;
  static constexpr std::uint8_t unknown_cost = 0xff;

  alignas(32) ptx::LaneValues offsets;
  alignas(32) ptx::LaneValues is_active;  ///< All bits or none.
  ptx::LaneMask mask;
  std::uint32_t size;
  bool is_shared;
  bool repeats_bytes;  ///< If false, `pieces` may still overlap.
  std::uint8_t run_count;
  std::uint8_t piece_count;
  std::array<Group, ptx::warp_size / group_lanes> groups;
  Piece extent;
  /// Sectors or bank conflicts, by the first lane's place in its sector.
  mutable std::array<std::uint8_t, 32> costs;
  std::array<Piece, ptx::warp_size> piece_storage;
  std::array<Run, ptx::warp_size> run_storage;

  std::span<const Piece> pieces() const { return {piece_storage.data(), piece_count}; }
  std::span<const Run> runs() const { return {run_storage.data(), run_count}; }

  [[gnu::always_inline]] bool fits(const ptx::Access& access, std::uint64_t first) const {
    if (mask != access.lanes.mask || size != access.size || is_shared != (access.space == ptx::Space::shared))
      return false;
    std::uint64_t differences = 0;
    if (mask == ptx::all_lanes) {
      for (int lane = 0; lane < ptx::warp_size; ++lane) differences |= (access.addresses[lane] - first) ^ offsets[lane];
    } else {
      for (int lane = 0; lane < ptx::warp_size; ++lane)
        differences |= ((access.addresses[lane] - first) ^ offsets[lane]) & is_active[lane];
    }
    return differences == 0;
  }
};

/// A kernel's accesses have a few shapes, over and over. Each is worked out once.
class AccessShapes {
 public:
  /// Valid until the next call. Null if the lanes are aligned differently, or lie farther apart than any allocation's.
  [[gnu::always_inline]] const AccessShape* of(const ptx::Access& access, std::uint64_t first_address) {
    const AccessShape*& latest = latest_[hash_of(access.instruction) % latest_.size()];
    return latest != nullptr && latest->fits(access, first_address) ? latest : find(access, first_address, latest);
  }

 private:
  static constexpr std::size_t most_kept = 256;
  struct Slot {
    std::uint64_t key = 0;
    const AccessShape* shape = nullptr;
  };

  const AccessShape* find(const ptx::Access& access, std::uint64_t first_address, const AccessShape*& latest);

  std::array<const AccessShape*, 1024> latest_{};  ///< By instruction.
  std::array<Slot, 4 * most_kept> slots_{};
  std::array<std::uint64_t, 64> keys_seen_once_{};
  std::deque<AccessShape> kept_;
  AccessShape passing_{};  ///< One that may never come again.
};

}  // namespace memlings::quick
