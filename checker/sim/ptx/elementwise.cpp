#include "sim/ptx/elementwise.hpp"

#include <cfenv>

namespace memlings::ptx {
namespace {

template <class C>
struct Merge {
  [[gnu::always_inline]] static const Instruction* run(Warp& warp, const Instruction& instruction) {
    C* __restrict out = warp.cells<C>(instruction.out[0]);
    const C* __restrict scratch = warp.cells<C>(scratch_slot);
    const C active = warp.active;
#pragma GCC ivdep
    for (int lane = 0; lane < warp_size; ++lane) {
      const C keep = (lane_bits<C>[lane] & active) == 0 ? ~C{0} : 0;
      out[lane] = (out[lane] & keep) | (scratch[lane] & ~keep);
    }
    return &instruction + 1;
  }
};

constexpr int host_rounding[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};

}  // namespace

const Handler merge_words = vectorised<Merge<u32>>();
const Handler merge_wides = vectorised<Merge<u64>>();

const Instruction* run_scalar(Warp& warp, const Instruction& instruction) {
  static constexpr LaneValues zeros{};
  std::array<LaneValues, 4> read;
  std::array<const u64*, 4> in{zeros.data(), zeros.data(), zeros.data(), zeros.data()};
  for (int i = 0; i < instruction.in_count; ++i) in[i] = (read[i] = warp.frame->read(instruction.in[i])).data();
  const u64 result_bits = low_bits(instruction.type.bits);
  const bool is_directed = instruction.rounding != Rounding::nearest;

  LaneValues results;
  if (is_directed) std::fesetround(host_rounding[static_cast<int>(instruction.rounding)]);
  for (const int lane : LanesOf{warp.active}) {
    results[lane] = instruction.lane_function({in[0][lane], in[1][lane], in[2][lane], in[3][lane], instruction});
    results[lane] &= result_bits;
  }
  if (is_directed) std::fesetround(FE_TONEAREST);
  warp.frame->write(instruction.out[0], results, warp.active);
  return &instruction + 1;
}

}  // namespace memlings::ptx
