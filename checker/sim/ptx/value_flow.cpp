#include "sim/ptx/value_flow.hpp"

#include <algorithm>

namespace memlings::ptx {
namespace {

bool is_load(const Instruction& instruction) {
  return instruction.flow == Flow::loads;
}

/// Repeats `step` over the instructions until it changes nothing.
void settle(Code& code, auto step) {
  for (bool has_changed = true; std::exchange(has_changed, false);) {
    for (Instruction& instruction : code.instructions) has_changed |= step(instruction);
  }
}

bool raise(auto& value, auto least) {
  return std::exchange(value, std::max(value, least)) < least;
}

struct Origin {
  bool follows_memory = false;
  Spread spread = Spread::none;
};

Origin origin_of_result(Code& code, Instruction& instruction, const std::vector<Origin>& origins) {
  Origin origin{instruction.flow >= Flow::loads && instruction.space != StateSpace::parameter, instruction.spread};
  code.for_each_input(instruction, [&](Slot slot) {
    origin.follows_memory |= origins[slot].follows_memory;
    raise(origin.spread, origins[slot].spread);
  });
  if (is_load(instruction) && instruction.space == StateSpace::shared) raise(origin.spread, Spread::by_block);
  if (instruction.is_atomic) origin.spread = Spread::by_thread;
  // A shuffle, a vote or a call may give all lanes one value.
  const bool may_gather = instruction.flow == Flow::custom && !instruction.is_atomic;
  if (may_gather) origin.spread = std::min(origin.spread, Spread::by_block);
  return origin;
}

/// How much of a register's value can come to decide something.
enum class Reach : u8 { nothing, when_unchanged, always };

Reach reach_of_input(Code& code, Instruction& instruction, int input, const std::vector<Reach>& reaches) {
  if (instruction.flow == Flow::stores && input > 0) {
    // One thread may fetch a flag for its block. What goes to global memory is a result.
    return instruction.space == StateSpace::global ? Reach::nothing : Reach::when_unchanged;
  }
  const auto atomic = static_cast<AtomicKind>(instruction.is_atomic ? instruction.mode : 0);
  if (input > 0 && (atomic == AtomicKind::accumulate || atomic == AtomicKind::exchange)) return Reach::nothing;
  if (instruction.flow >= Flow::loads || instruction.control != Control::none) return Reach::always;
  Reach reach = Reach::nothing;
  code.for_each_output(instruction, [&](Slot slot) {
    raise(reach, code.widths[slot] == Width::predicate ? Reach::always : reaches[slot]);
  });
  return reach == Reach::when_unchanged && instruction.flow != Flow::copies ? Reach::nothing : reach;
}

/// The instructions before this may be followed by an atomic, or a call that has one.
std::size_t end_of_guards(const Code& code) {
  std::size_t end = 0;
  for (std::size_t index = 0; index < code.instructions.size(); ++index) {
    const Instruction& instruction = code.instructions[index];
    const bool jumps = instruction.control == Control::jump || instruction.control == Control::branch;
    if (instruction.is_atomic || instruction.is_call ||
        (jumps && static_cast<std::size_t>(instruction.immediate) < end))
      end = index + 1;
  }
  return end;
}

}  // namespace

void mark_spreads(Code& code) {
  std::vector<Origin> origins(code.widths.size());
  for (const Slot slot : code.parameters) origins[slot].follows_memory = true;
  settle(code, [&](Instruction& instruction) {
    const Origin origin = origin_of_result(code, instruction, origins);
    bool has_changed = false;
    code.for_each_output(instruction, [&](Slot slot) {
      has_changed |= raise(origins[slot].follows_memory, origin.follows_memory);
      has_changed |= raise(origins[slot].spread, origin.spread);
    });
    return has_changed;
  });
  for (Instruction& store : code.instructions) {
    if (store.flow != Flow::stores) continue;
    for (int input = 1; input < store.in_count; ++input) {
      const Origin& value = origins[store.in[input]];
      if (value.follows_memory) raise(store.spread, std::max(value.spread, Spread::by_launch));
    }
    if (store.spread == Spread::by_thread && origins[store.in[0]].spread == Spread::by_thread)
      store.spread = Spread::by_address;
  }
}

void mark_load_uses(Code& code, bool is_kernel) {
  std::vector<Reach> reaches(code.widths.size());
  for (const Slot slot : code.results) reaches[slot] = Reach::always;
  settle(code, [&](Instruction& instruction) {
    bool has_changed = false;
    int input = 0;
    code.for_each_input(instruction, [&](Slot slot) {
      has_changed |= raise(reaches[slot], reach_of_input(code, instruction, input++, reaches));
    });
    return has_changed;
  });
  const std::size_t guards = is_kernel ? end_of_guards(code) : code.instructions.size();
  for (std::size_t index = 0; index < code.instructions.size(); ++index) {
    Instruction& load = code.instructions[index];
    if (!is_load(load)) continue;
    code.for_each_output(load, [&](Slot slot) {
      if (reaches[slot] != Reach::nothing) load.load_use = index < guards ? LoadUse::guard : LoadUse::decision;
    });
  }
}

}  // namespace memlings::ptx
