#pragma once
#include <array>
#include <memory>
#include <vector>

#include "sim/ptx/code.hpp"
#include "sim/ptx/lanes.hpp"

namespace memlings::ptx {

/// The bits of one register that come from memory that nothing wrote. The arrays mean something in `lanes` only.
struct Unwritten {
  LaneMask lanes = 0;
  LaneMask computed = 0;  ///< Lanes whose value went through arithmetic.
  LaneValues bits;
  std::array<UnwrittenOrigin, warp_size> origins;

  void set(int lane, u64 lane_bits, bool is_computed, const UnwrittenOrigin& origin);
};

/// The unwritten bits of a frame's registers. Nearly always there are none, and `any` is all that is asked.
class UnwrittenRegisters {
 public:
  bool any() const { return summary_ != 0; }
  /// False if none of the instruction's registers has any.
  bool may_concern(const Instruction& instruction) const { return (summary_ & instruction.slot_summary) != 0; }
  /// Null unless one of `lanes` has unwritten bits.
  const Unwritten* find(Slot slot, LaneMask lanes) const {
    const Unwritten* found = any() && slot / slot_unit < by_slot_.size() ? by_slot_[slot / slot_unit].get() : nullptr;
    return found != nullptr && (found->lanes & lanes) != 0 ? found : nullptr;
  }
  void clear(Slot slot, LaneMask lanes);
  /// Gives `lanes` the state that they have in `state`; null stands for fully written.
  void assign(Slot slot, LaneMask lanes, const Unwritten* state);
  void clear_all();

 private:
  u64 summary_ = 0;
  std::array<u32, 64> counts_{};  ///< Of the slots behind each bit of the summary.
  std::vector<std::unique_ptr<Unwritten>> by_slot_;
};

/// Whether `use` of a value from `origin` may be part of a correct program.
bool is_excused(const Warp& warp, const Instruction& use, const UnwrittenOrigin& origin);

/// Runs an instruction whose registers may hold unwritten bits, and passes them on to its results.
const Instruction* run_tracking_unwritten(Warp& warp, const Instruction& instruction);

}  // namespace memlings::ptx
