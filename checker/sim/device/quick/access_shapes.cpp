#include "sim/device/quick/access_shapes.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace memlings::quick {
namespace {

using Piece = AccessShape::Piece;

constexpr std::uint64_t farthest = std::uint64_t{1} << 40;

std::int64_t as_signed(std::uint64_t offset) {
  return static_cast<std::int64_t>(offset);
}

/// Runs are cut as `RunFinder` cuts them, and each is a piece.
bool describe(const ptx::Access& access, std::uint64_t first_address, AccessShape& shape) {
  const std::uint32_t size = shape.size = access.size;
  shape.mask = access.lanes.mask;
  shape.is_shared = access.space == ptx::Space::shared;
  shape.repeats_bytes = false;
  shape.groups = {};
  shape.costs.fill(AccessShape::unknown_cost);
  for (int lane = 0; lane < ptx::warp_size; ++lane) shape.offsets[lane] = access.addresses[lane] - first_address;

  std::uint64_t offset_bits = 0;
  std::int64_t low = 0, high = 0;
  std::uint8_t count = 0;
  for (std::uint64_t rest = shape.mask; rest != 0; ++count) {
    const int first = std::countr_zero(rest);
    const int active_end = first + std::countr_one(rest >> first);
    const std::uint64_t offset = shape.offsets[first];
    int end = first + 1;
    const bool is_uniform = end < active_end && shape.offsets[end] == offset;
    const std::uint32_t step = is_uniform ? 0 : size;
    while (end < active_end && shape.offsets[end] == shape.offsets[end - 1] + step) ++end;
    const std::uint32_t bytes = is_uniform ? size : size * (end - first);
    shape.run_storage[count] = {
        nullptr, offset, bytes, static_cast<std::uint8_t>(first), static_cast<std::uint8_t>(end - first), is_uniform};
    shape.piece_storage[count] = {offset, bytes};
    shape.repeats_bytes |= is_uniform;
    offset_bits |= offset + farthest;
    low = std::min(low, as_signed(offset));
    high = std::max(high, as_signed(offset + bytes));
    rest &= ~std::uint64_t{0} << end;
  }
  shape.run_count = shape.piece_count = count;
  shape.extent = {static_cast<std::uint64_t>(low), static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low)};
  return offset_bits < 2 * farthest && (offset_bits & (size - 1)) == 0;
}

void join_pieces(AccessShape& shape) {
  const std::span pieces(shape.piece_storage.data(), shape.piece_count);
  std::ranges::sort(pieces, {}, [](const Piece& piece) { return as_signed(piece.offset); });
  Piece* last = pieces.data();
  for (const Piece& piece : pieces.subspan(1)) {
    const std::uint64_t distance = piece.offset - last->offset;
    if (distance > last->bytes) {
      *++last = piece;
      continue;
    }
    shape.repeats_bytes |= distance < last->bytes;
    last->bytes = std::max(last->bytes, distance + piece.bytes);
  }
  shape.piece_count = static_cast<std::uint8_t>(last - pieces.data() + 1);
}

void prepare_for_reuse(AccessShape& shape) {
  for (int lane = 0; lane < ptx::warp_size; ++lane)
    shape.is_active[lane] = ptx::has_lane(shape.mask, lane) ? ~std::uint64_t{0} : 0;
  constexpr int lanes = AccessShape::group_lanes;
  for (const Run& run : shape.runs()) {
    for (int group = (run.first_lane + lanes - 1) / lanes; group < (run.first_lane + run.lane_count) / lanes; ++group)
      shape.groups[group] = run.is_uniform ? AccessShape::Group::at_one_address : AccessShape::Group::in_a_row;
  }
  join_pieces(shape);
}

std::uint64_t key_of(const ptx::Access& access, std::uint64_t first_address) {
  std::uint64_t key = std::uint64_t{access.lanes.mask} << 8 | access.size << 1 | (access.space == ptx::Space::shared);
  for (const int lane : ptx::LanesOf{access.lanes.mask}) key = std::rotl(key, 7) + access.addresses[lane] - first_address;
  return key * 0x9e37'79b9'7f4a'7c15 | 1;
}

}  // namespace

const AccessShape* AccessShapes::find(const ptx::Access& access, std::uint64_t first_address,
                                      const AccessShape*& latest) {
  const std::uint64_t key = key_of(access, first_address);
  std::size_t index = key >> 32;
  for (; slots_[index %= slots_.size()].key != 0; ++index) {
    if (slots_[index].key == key && slots_[index].shape->fits(access, first_address))
      return latest = slots_[index].shape;
  }
  if (!describe(access, first_address, passing_)) return nullptr;
  if (std::exchange(keys_seen_once_[key >> 58], key) != key) return &passing_;
  if (kept_.size() == most_kept) {
    kept_.clear();
    latest_ = {};
    slots_ = {};
    return &passing_;
  }
  prepare_for_reuse(kept_.emplace_back(passing_));
  slots_[index] = {key, &kept_.back()};
  return latest = &kept_.back();
}

}  // namespace memlings::quick
