#include "sim/ptx/block.hpp"
#include "sim/ptx/opcodes.hpp"

namespace memlings::ptx {
namespace {

/// The inputs are the barrier's number, its thread count and, for a reduction, the vote. `bar.arrive` does not wait.
template <bool waits>
const Instruction* run_block_barrier(Warp& warp, const Instruction& instruction) {
  for (int i = 0; i < instruction.in_count; ++i) warp.require_written(instruction, instruction.in[i]);
  const int lane = first_lane(warp.active);
  const u8 barrier = warp.cells<u32>(instruction.in[0])[lane] % Block::barrier_count;
  const u32 true_votes = instruction.in_count > 2 ? std::popcount(warp.predicate(instruction.in[2]) & warp.active) : 0;
  warp.block.arrive(warp, barrier, warp.cells<u32>(instruction.in[1])[lane], true_votes);
  warp.last_branch = Place::unknown;
  if (waits) {
    warp.divert(warp.active, *warp.frame, &instruction, Wait::block_barrier, barrier);
  } else {
    warp.end_turn();
  }
  return &instruction + 1;
}

struct BarrierReduction {
  std::string_view modifier;
  Reduction reduction;
};

constexpr BarrierReduction reductions[] = {{"popc", Reduction::count}, {"and", Reduction::all}, {"or", Reduction::any}};

void decode_block_barrier(Builder& builder) {
  builder.take_any({"cta", "aligned", "sync"});
  const Handler run = builder.take("arrive") ? run_block_barrier<false> : run_block_barrier<true>;
  const BarrierReduction* reduces = builder.take("red") ? take_modifier(reductions, builder) : nullptr;
  const std::size_t first = reduces != nullptr ? 1 : 0;
  const Slot barrier = builder.source(first, type::b32);
  const bool has_count = builder.operand_count() > 2 * first + 1;
  const Slot count = has_count ? builder.source(first + 1, type::b32) : builder.constant(0, type::b32);
  if (reduces == nullptr) return void(builder.emit(run, {}, {barrier, count}, Flow::custom));
  const Slot vote = builder.source(builder.operand_count() - 1, type::pred);
  builder.emit(run, {builder.target(0, builder.take_type())}, {barrier, count, vote}, Flow::custom).mode =
      static_cast<u8>(reduces->reduction);
}

constexpr Opcode opcodes[] = {{"bar", decode_block_barrier}, {"barrier", decode_block_barrier}};

}  // namespace

bool decode_barrier(Builder& builder) {
  return decode_from(opcodes, builder);
}

}  // namespace memlings::ptx
