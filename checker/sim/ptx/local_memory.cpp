#include <algorithm>
#include <cstring>

#include "sim/ptx/memory.hpp"

namespace memlings::ptx {
namespace {

using State = LocalFrame::State;

constexpr std::byte poison{0xa5};

/// Gathers the lanes at fault into one event.
class Faults {
 public:
  explicit Faults(Access& access) : access_(access) {}

  /// Whether the lane's access fits `room` bytes at `offset`.
  bool allow(int lane, u64 offset, u64 room) {
    const bool is_inside = offset < room && access_.size <= room - offset;
    if (is_inside && (access_.addresses[lane] & (access_.size - 1)) == 0) return true;
    if (lanes_ == 0) {
      first_ = {access_.lanes, access_.kind, is_inside, access_.size, static_cast<s64>(offset), static_cast<u32>(room)};
    }
    lanes_ |= lane_bit(lane);
    if (access_.kind != AccessKind::store) std::fill_n(access_.data + lane * access_.size, access_.size, poison);
    return false;
  }

  bool log(Warp& warp, const Instruction& instruction) {
    first_.lanes.mask = lanes_;
    if (lanes_ == 0 || warp.grid.machine.local_fault(first_)) return true;
    warp.end_launch(Ending::stopped, instruction, lanes_);
    return false;
  }

 private:
  Access& access_;
  LaneMask lanes_ = 0;
  LocalFault first_;
};

/// A local variable of a live frame.
struct Holder {
  LocalFrame* frame = nullptr;
  u64 address = 0;
  u64 offset = 0;  ///< In a lane's bytes of the frame.
  u64 size = 0;
};

Holder nearest_variable(Frame& innermost, u64 address) {
  Frame* nearest = &innermost;
  for (Frame* frame = &innermost; frame != nullptr; frame = frame->caller) {
    if (frame->local.size == 0) continue;
    nearest = frame;
    if (static_cast<s64>(address - frame->local.base + LocalFrame::gap / 2) >= 0) break;
  }
  LocalFrame& local = nearest->local;
  const LocalLayout::Variable variable = nearest->code.locals.nearest(address - local.base, local.size);
  return {&local, local.base + variable.spread_offset, variable.offset, variable.size};
}

void load_unwritten(const LocalFrame& frame, u64 index, int lane, Access& access, UnwrittenBytes& unwritten) {
  unwritten.lanes |= lane_bit(lane);
  UnwrittenOrigin& origin = unwritten.origins[lane];
  origin = {access.lanes.place, Space::local, access.addresses[lane]};
  for (u64 byte = 0; byte < access.size; ++byte) {
    const State state = frame.states[index + byte];
    unwritten.mask[lane * access.size + byte] = state == State::written ? 0 : 0xff;
    if (state == State::never_written) access.data[lane * access.size + byte] = poison;
    if (state == State::computed) unwritten.computed |= lane_bit(lane);
    if (state < State::moved) continue;
    if (const auto known = frame.origins.find(index + byte); known != frame.origins.end()) origin = known->second;
  }
}

void store_unwritten(LocalFrame& frame, u64 index, int lane, u64 size, const UnwrittenBytes& unwritten) {
  for (u64 byte = 0; byte < size; ++byte) {
    if (unwritten.mask[lane * size + byte] == 0) continue;
    frame.states[index + byte] = has_lane(unwritten.computed, lane) ? State::computed : State::moved;
    frame.origins[index + byte] = unwritten.origins[lane];
  }
}

template <u32 size>
bool access_sized(Warp& warp, const Instruction& instruction, Access& access) {
  static constexpr std::array<State, size> all_written{};
  UnwrittenBytes& unwritten = warp.grid.unwritten;
  Faults faults(access);
  Holder holder;
  for (const int lane : LanesOf{access.lanes.mask}) {
    const u64 address = access.addresses[lane];
    if (address - holder.address >= holder.size) holder = nearest_variable(*warp.frame, address);
    LocalFrame* const frame = holder.frame;
    const u64 offset = holder.offset + address - holder.address;
    const bool is_allowed = faults.allow(lane, address - holder.address, holder.size);
    // As on a card, an overrun reaches the neighbouring variable.
    if (!is_allowed && (offset >= frame->size || size > frame->size - offset || address % size != 0)) continue;
    const u64 index = lane * frame->stride + offset;
    std::byte* cell = &frame->bytes[index];
    State* states = &frame->states[index];
    if (access.kind == AccessKind::store) {
      std::memcpy(cell, access.data + lane * size, size);
      std::memcpy(states, all_written.data(), size);
      if (has_lane(unwritten.lanes, lane)) store_unwritten(*frame, index, lane, size, unwritten);
      continue;
    }
    std::memcpy(access.data + lane * size, cell, size);
    if (access.kind == AccessKind::atomic) {
      access.update(access, lane, cell);
    } else if (is_allowed && std::memcmp(states, all_written.data(), size) != 0) {
      load_unwritten(*frame, index, lane, access, unwritten);
    }
  }
  return faults.log(warp, instruction);
}

}  // namespace

bool access_local(Warp& warp, const Instruction& instruction, Access& access) {
  constexpr decltype(&access_local) by_size[] = {access_sized<1>, access_sized<2>,  access_sized<4>,
                                                 access_sized<8>, access_sized<16>, access_sized<32>};
  return by_size[std::countr_zero(access.size)](warp, instruction, access);
}

bool access_parameters(Warp& warp, const Instruction& instruction, Access& access) {
  const std::span<const std::byte> parameters = warp.grid.launch.parameters;
  const u64 usable_bytes = access.kind == AccessKind::load ? parameters.size() : 0;
  Faults faults(access);
  for (const int lane : LanesOf{access.lanes.mask}) {
    if (!faults.allow(lane, access.addresses[lane], usable_bytes)) continue;
    std::memcpy(access.data + lane * access.size, &parameters[access.addresses[lane]], access.size);
  }
  return faults.log(warp, instruction);
}

}  // namespace memlings::ptx
