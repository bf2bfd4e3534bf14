#pragma once
#include "sim/ptx/warp.hpp"

namespace memlings::ptx {

/// Carries out `access`, whose addresses are in `space`. `grid.unwritten` describes the data: going in for a store,
/// coming out for a load. False if the launch has ended.
bool perform(Warp& warp, const Instruction& instruction, StateSpace space, Access& access);

/// The part of `perform` for local memory and kernel parameters, which the machine never sees.
bool access_local(Warp& warp, const Instruction& instruction, Access& access);
bool access_parameters(Warp& warp, const Instruction& instruction, Access& access);

/// libcu++ rounds the address of a narrow atomic down to a word's. We add this mark instead, and so keep the address.
constexpr u64 part_of_word_mark = u64{0x5a} << 56;

/// Takes that mark off the addresses from `addresses_of`, if they have it.
inline void notice_part_of_word(Warp& warp, Access& access) {
  if (access.addresses[first_lane(access.lanes.mask)] >> 56 != part_of_word_mark >> 56) return;
  for (u64& address : warp.grid.addresses) address -= part_of_word_mark;
  access.part_size = 1;
}

/// The addresses that an instruction's first input and offset give. They last until the next access.
[[gnu::always_inline]] inline const u64* addresses_of(Warp& warp, const Instruction& instruction) {
  warp.require_written(instruction, instruction.in[0]);
  u64* __restrict addresses = warp.grid.addresses.data();
  const u64 offset = instruction.immediate;
  if (warp.frame->width(instruction.in[0]) == Width::word) {
    const u32* __restrict bases = warp.cells<u32>(instruction.in[0]);
#pragma GCC ivdep
    for (int lane = 0; lane < warp_size; ++lane) addresses[lane] = bases[lane] + static_cast<u32>(offset);
  } else {
    const u64* __restrict bases = warp.cells<u64>(instruction.in[0]);
    const u64 mask = low_bits(instruction.space == StateSpace::shared ? 32 : 64);
#pragma GCC ivdep
    for (int lane = 0; lane < warp_size; ++lane) addresses[lane] = (bases[lane] + offset) & mask;
  }
  return addresses;
}

}  // namespace memlings::ptx
