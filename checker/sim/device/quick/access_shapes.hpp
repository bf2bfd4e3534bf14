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
  alignas(32) std::array<std::uint32_t, ptx::warp_size> short_offsets;  ///< If it is kept.
  std::uint64_t key;                                                    ///< A hash of all that follows from the access.
  ptx::LaneMask mask;
  std::uint32_t size;
  bool is_shared;
  bool is_kept;        ///< It lasts as long as the `AccessShapes`.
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

  /// Whether the lanes of a kept shape's mask lie as far apart in `addresses` as they do here.
  template <class Address>
  [[gnu::always_inline]] bool is_pattern_of(const Address* addresses) const {
    const Address first = addresses[ptx::first_lane(mask)];
    const auto difference_at = [&](int lane) -> Address {
      return (addresses[lane] - first) ^ (sizeof(Address) == 4 ? short_offsets[lane] : offsets[lane]);
    };
    Address differences = 0;
    if (mask == ptx::all_lanes) {
      for (int lane = 0; lane < ptx::warp_size; ++lane) differences |= difference_at(lane);
    } else {
      for (int lane = 0; lane < ptx::warp_size; ++lane)
        differences |= difference_at(lane) & -Address{(ptx::lane_bits<Address>[lane] & mask) != 0};
    }
    return differences == 0;
  }
};

/// A kernel's accesses have a few shapes, over and over. Each is worked out once.
class AccessShapes {
 public:
  /// One that is not kept is valid until the next call. Null if the lanes are aligned differently, or lie farther apart
  /// than any allocation's.
  const AccessShape* of(const ptx::Access& access, std::uint64_t first_address);

 private:
  static constexpr std::size_t most_kept = 512;

  std::array<const AccessShape*, 1024> latest_{};  ///< By instruction.
  std::array<const AccessShape*, 4 * most_kept> by_key_{};
  std::array<std::uint64_t, 256> keys_seen_once_{};
  std::deque<AccessShape> kept_;
  AccessShape passing_{};  ///< One that may never come again.
};

}  // namespace memlings::quick
