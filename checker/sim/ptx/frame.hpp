#pragma once
#include <memory>
#include <unordered_map>
#include <vector>

#include "sim/ptx/code.hpp"
#include "sim/ptx/lanes.hpp"
#include "sim/ptx/unwritten.hpp"

namespace memlings::ptx {

/// The local memory of one call, for all 32 lanes.
struct LocalFrame {
  enum class State : u8 { written, never_written, moved, computed };

  /// Frames lie this far apart, so that an overrun reaches no other.
  static constexpr u64 gap = 1 << 18;

  u64 base = 0;
  u64 size = 0;    ///< Bytes a lane.
  u64 stride = 0;  ///< From one lane's bytes to the next's.
  std::vector<std::byte> bytes;
  std::vector<State> states;
  /// By index in `bytes`, for those that are `moved` or `computed` from something unwritten.
  std::unordered_map<u64, UnwrittenOrigin> origins;

  /// Keeps what the frame holds; further bytes are unwritten.
  void resize(u64 new_size);
};

class FramePool;

/// The registers and local memory of one call by some lanes of a warp.
class Frame {
 public:
  Frame(const Code& function, FramePool& owner);

  Width width(Slot slot) const { return code.widths[slot / slot_unit]; }
  LaneValues read(Slot slot) const;
  u64 read(Slot slot, int lane) const;
  /// Leaves `unwritten` alone.
  void write(Slot slot, const LaneValues& values, LaneMask mask);
  /// A result that is known to be written.
  void define(Slot slot, const LaneValues& values, LaneMask mask);
  /// Copies a word from another frame, with its unwritten bits.
  void copy_word(Slot slot, const Frame& from, Slot from_slot, LaneMask mask);

  Place place_of(const Instruction& instruction) const {
    return instruction.place_is_users || users_call == Place::unknown ? instruction.place : users_call;
  }

  /// Whether a library's algorithm runs `instruction`, inlined or through calls that are not the user's.
  bool is_in_algorithm(const Instruction& instruction) const;
  /// Where a callee's local memory starts.
  u64 next_local_base() const {
    return local.base + rounded_up(code.locals.spread(local.size), 1024) + LocalFrame::gap;
  }

  const Code& code;
  FramePool& pool;
  std::byte* registers = nullptr;
  UnwrittenRegisters unwritten;
  LocalFrame local;

  LaneMask lanes = 0;  ///< Those that have not returned.
  Frame* caller = nullptr;
  const Instruction* call = nullptr;
  Place users_call = Place::unknown;  ///< The nearest call on the stack that is in the user's code.
  u32 depth = 0;
  u64 stack_bytes = 0;  ///< Of local memory a lane, in the callers.
  u64 recursions = 0;   ///< At least this many callers run the same function.

 private:
  struct alignas(64) Unit {
    std::byte bytes[slot_unit];
  };
  std::vector<Unit> storage_;
};

/// The frames of a decoded function. They are reused, with their constants in place, so a call allocates nothing.
class FramePool {
 public:
  explicit FramePool(const Code& code) : code_(code) {}

  const Code& code() const { return code_; }
  /// What one frame costs the host.
  u64 frame_bytes() const { return code_.widths.size() * slot_unit + 2 * warp_size * code_.local_bytes; }
  /// A frame for a kernel, or for `call` in `caller`.
  Frame& take(LaneMask lanes, Frame* caller, const Instruction* call);
  void give_back(Frame& frame) { unused_.push_back(&frame); }
  /// Takes every frame back after a launch, however it ended, and keeps a block's worth.
  void reclaim();

 private:
  const Code& code_;
  std::vector<std::unique_ptr<Frame>> frames_;
  std::vector<Frame*> unused_;
};

}  // namespace memlings::ptx
