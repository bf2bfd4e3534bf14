#include "sim/ptx/frame.hpp"

#include <algorithm>
#include <cstring>

namespace memlings::ptx {
namespace {

constexpr u64 most_bytes_kept = 4 << 20;

template <class Cell, class Values>
void write_cells(std::byte* to, const Values& values, LaneMask mask) {
  Cell* cells = reinterpret_cast<Cell*>(to);
  if (mask == all_lanes) {
    for (int lane = 0; lane < warp_size; ++lane) cells[lane] = static_cast<Cell>(values[lane]);
  } else {
    for (const int lane : LanesOf{mask}) cells[lane] = static_cast<Cell>(values[lane]);
  }
}

void mark_unset_variables(Frame& frame, LaneMask lanes) {
  Unwritten unset{.lanes = lanes};
  unset.origins.fill({.space = Space::local, .kind = UnwrittenOrigin::Kind::variable});
  for (const Slot slot : frame.code.unset_variables) {
    const Width width = frame.width(slot);
    unset.bits.fill(low_bits(width == Width::predicate ? 1 : width == Width::word ? 32 : 64));
    frame.unwritten.assign(slot, lanes, &unset);
  }
}

}  // namespace

void LocalFrame::resize(u64 new_size) {
  if (new_size > stride) {
    std::vector<std::byte> wider_bytes(new_size * warp_size);
    std::vector<State> wider_states(new_size * warp_size);
    for (u64 lane = 0; lane < warp_size; ++lane) {
      std::copy_n(bytes.data() + lane * stride, size, wider_bytes.data() + lane * new_size);
      std::copy_n(states.data() + lane * stride, size, wider_states.data() + lane * new_size);
    }
    bytes = std::move(wider_bytes);
    states = std::move(wider_states);
    origins.clear();
    stride = new_size;
  }
  if (size == 0) {
    std::fill(states.begin(), states.end(), State::never_written);
  } else if (new_size > size) {
    for (u64 lane = 0; lane < warp_size; ++lane) {
      std::fill_n(states.data() + lane * stride + size, new_size - size, State::never_written);
    }
  }
  size = new_size;
}

Frame::Frame(const Code& function, FramePool& owner) : code(function), pool(owner), storage_(function.widths.size()) {
  registers = reinterpret_cast<std::byte*>(storage_.data());
  for (const auto& [slot, value] : code.constants) {
    LaneValues values;
    values.fill(value);
    write(slot, values, all_lanes);
  }
}

u64 Frame::read(Slot slot, int lane) const {
  const auto* words = reinterpret_cast<const u32*>(registers + slot);
  if (width(slot) == Width::word) return words[lane];
  return width(slot) == Width::wide ? reinterpret_cast<const u64*>(registers + slot)[lane] : has_lane(*words, lane);
}

LaneValues Frame::read(Slot slot) const {
  LaneValues values;
  const auto* words = reinterpret_cast<const u32*>(registers + slot);
  if (width(slot) == Width::wide) {
    std::memcpy(values.data(), registers + slot, sizeof values);
  } else if (width(slot) == Width::word) {
    std::copy_n(words, warp_size, values.begin());
  } else {
    for (int lane = 0; lane < warp_size; ++lane) values[lane] = has_lane(*words, lane);
  }
  return values;
}

void Frame::write(Slot slot, const LaneValues& values, LaneMask mask) {
  if (width(slot) == Width::wide) return write_cells<u64>(registers + slot, values, mask);
  if (width(slot) == Width::word) return write_cells<u32>(registers + slot, values, mask);
  LaneMask& predicate = *reinterpret_cast<LaneMask*>(registers + slot);
  predicate &= ~mask;
  for (const int lane : LanesOf{mask}) predicate |= static_cast<LaneMask>(values[lane] & 1) << lane;
}

void Frame::define(Slot slot, const LaneValues& values, LaneMask mask) {
  write(slot, values, mask);
  if (unwritten.any()) unwritten.clear(slot, mask);
}

void Frame::copy_word(Slot slot, const Frame& from, Slot from_slot, LaneMask mask) {
  write_cells<u32>(registers + slot, reinterpret_cast<const u32*>(from.registers + from_slot), mask);
  if (unwritten.any() || from.unwritten.any()) unwritten.assign(slot, mask, from.unwritten.find(from_slot, mask));
}

bool Frame::is_in_algorithm(const Instruction& instruction) const {
  const Instruction* at = &instruction;
  for (const Frame* frame = this; !at->is_algorithm_code; frame = frame->caller) {
    if (at->place_is_users || frame->caller == nullptr) return false;
    at = frame->call;
  }
  return true;
}

Frame& FramePool::take(LaneMask lanes, Frame* caller, const Instruction* call) {
  if (unused_.empty()) unused_.push_back(frames_.emplace_back(std::make_unique<Frame>(code_, *this)).get());
  Frame& frame = *unused_.back();
  unused_.pop_back();
  for (const Slot slot : code_.read_before_written) frame.write(slot, LaneValues{}, all_lanes);
  if (frame.unwritten.any()) frame.unwritten.clear_all();
  if (!code_.unset_variables.empty()) mark_unset_variables(frame, lanes);
  frame.lanes = lanes;
  frame.caller = caller;
  frame.call = call;
  frame.local.size = 0;
  if (code_.local_bytes != 0) frame.local.resize(code_.local_bytes);
  if (caller == nullptr) {
    frame.local.base = LocalFrame::gap;
    frame.users_call = Place::unknown;
    frame.depth = 0;
    frame.stack_bytes = 0;
  } else {
    frame.local.base = caller->next_local_base();
    frame.users_call = call->place_is_users ? call->place : caller->users_call;
    frame.depth = caller->depth + 1;
    frame.stack_bytes = caller->stack_bytes + caller->local.size;
  }
  return frame;
}

void FramePool::reclaim() {
  frames_.resize(std::min<u64>(frames_.size(), most_bytes_kept / frame_bytes()));
  unused_.clear();
  for (const std::unique_ptr<Frame>& frame : frames_) unused_.push_back(frame.get());
}

}  // namespace memlings::ptx
