#pragma once
#include <bit>
#include <type_traits>
#include <utility>

#include "sim/ptx/warp.hpp"
#include "support/processor.hpp"

/// Handlers whose loop over the lanes the compiler vectorises.
namespace memlings::ptx {

template <class T>
using Cell = std::conditional_t<sizeof(T) == 8, u64, u32>;

template <class T>
T from_cell(Cell<T> cell) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::bit_cast<T>(cell);
  } else {
    return static_cast<T>(cell);
  }
}

template <class T>
Cell<T> to_cell(T value) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::bit_cast<Cell<T>>(value);
  } else {
    return static_cast<std::make_unsigned_t<T>>(value);
  }
}

template <class Body>
const Instruction* run_on_any_host(Warp& warp, const Instruction& instruction) {
  return Body::run(warp, instruction);
}

#if defined(__x86_64__)
template <class Body>
[[gnu::target("avx2,fma")]] const Instruction* run_with_avx2(Warp& warp, const Instruction& instruction) {
  return Body::run(warp, instruction);
}
#endif

/// The build of `Body::run`, which must always be inlined, that suits this host. Choosing while decoding spares each
/// instruction the extra jump of `target_clones`.
template <class Body>
Handler vectorised() {
#if defined(__x86_64__)
  if (host_has_avx2()) return run_with_avx2<Body>;
#endif
  return run_on_any_host<Body>;
}

/// Copy the active lanes of the scratch slot to the instruction's result.
extern const Handler merge_words, merge_wides;

/// Sets the result's active lanes to `value_of(lane)`, which must be harmless for the others too.
template <class C, class ValueOf>
[[gnu::always_inline]] inline const Instruction* write_lanes(Warp& warp, const Instruction& instruction,
                                                             ValueOf value_of) {
  const bool is_whole_warp = warp.active == all_lanes;
  C* out = warp.cells<C>(is_whole_warp ? instruction.out[0] : scratch_slot);
  // Two registers are the same or do not overlap at all.
#pragma GCC ivdep
  for (int lane = 0; lane < warp_size; ++lane) out[lane] = value_of(lane);
  if (is_whole_warp) return &instruction + 1;
  return (sizeof(C) == 8 ? merge_wides : merge_words)(warp, instruction);
}

template <class Operation, class Result, class... Inputs>
struct Elementwise {
  template <std::size_t... index>
  [[gnu::always_inline]] static const Instruction* apply(Warp& warp, const Instruction& instruction,
                                                         std::index_sequence<index...>) {
    const std::byte* const inputs[] = {warp.registers + instruction.in[index]...};
    return write_lanes<Cell<Result>>(warp, instruction, [&](int lane) {
      return to_cell<Result>(
          Operation{}(from_cell<Inputs>(reinterpret_cast<const Cell<Inputs>*>(inputs[index])[lane])...));
    });
  }

  [[gnu::always_inline]] static const Instruction* run(Warp& warp, const Instruction& instruction) {
    return apply(warp, instruction, std::index_sequence_for<Inputs...>{});
  }
};

/// `elementwise<float, float, float>([](float a, float b) { return a + b; })`: the result's type comes first.
template <class Result, class... Inputs, class Operation>
Handler elementwise(Operation) {
  return vectorised<Elementwise<Operation, Result, Inputs...>>();
}

/// Calls the instruction's `lane_function` for each active lane, under its rounding mode.
const Instruction* run_scalar(Warp& warp, const Instruction& instruction);

}  // namespace memlings::ptx
