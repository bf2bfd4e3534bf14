#include "sim/rules/race_wording.hpp"

#include "sim/rules/phrases.hpp"

namespace memlings {
namespace {

const char* help_for_race(const Race& race, bool is_same_line) {
  if (race.excuse == Excuse::mark) {
    return "harmless if it does not matter which threads see the new value; if only one may go on, use `atomicCAS` or "
           "`atomicExch`";
  }
  if (race.excuse == Excuse::lock_step) {
    return "`volatile` does not keep a warp in step on today's cards; put `__syncwarp()` between the steps, or "
           "`__syncthreads()` if other warps take part";
  }
  if (!race.is_within_block && race.clash == Clash::total_set_late) {
    return "no barrier spans blocks, so others may come before the store; set the first value before the launch, as "
           "with `cudaMemset`";
  }
  if (!race.is_within_block && race.clash == Clash::fence_missing) {
    return "if an atomic tells this thread that the other block is done, that block needs `__threadfence()` between "
           "its store and its atomic; otherwise split the kernel in two";
  }
  const bool spans_blocks = race.allocation.kind != MemoryKind::shared && race.event.launch.launch.grid.volume() > 1;
  if (race.clash == Clash::total_read_early && spans_blocks) {
    return "a value that atomics build is complete only when all have run; if other blocks take part, read it after "
           "the kernel, else after a `__syncthreads()`";
  }
  if (!race.is_within_block) {
    return "no barrier spans blocks; use an atomic such as `atomicAdd`, write to a second buffer, or split the kernel "
           "in two";
  }
  if (is_same_line) {
    return "if the threads update one value, use an atomic such as `atomicAdd`; if they read their neighbours', read "
           "first, call `__syncthreads()`, then write";
  }
  return "call `__syncthreads()` between the two";
}

}  // namespace

Mistake describe_race(const Race& race) {
  const LaunchEvent& launch = race.event.launch;
  const ptx::Access& access = race.event.access;
  const Allocation& allocation = race.allocation;
  const auto name = [&](std::uint32_t thread) {
    return thread_text(launch.launch, thread / race.threads_per_block, thread % race.threads_per_block);
  };
  const bool is_same_line = race.other_place == access.lanes.place;
  const char* const others_verb = race.other_writes ? "writes" : "reads";
  const char* const part = allocation.is_variable() && !allocation.is_dynamic_shared ? "a part of " : "";
  Mistake mistake{
      .rule = "data-race",
      .severity = race.excuse != Excuse::none ? Severity::warning : Severity::error,
      .place = access.lanes.place,
      .message = fmt::format("in {}, a thread {} {}{} that another thread {}, and nothing orders the two",
                             kernel_text(launch), verb_for(access.kind), part, memory_text(allocation), others_verb),
      .notes = {{race.other_place, is_same_line ? "" : fmt::format("the other thread {} it here", others_verb)},
                launch_note(launch)},
      .help = help_for_race(race, is_same_line),
      .allocation_address = allocation.address,
      .kernel = &launch.kernel,
      .is_in_shared_memory = allocation.kind == MemoryKind::shared,
      .detail = fmt::format("first at offset {}: {}", race.offset, name(race.thread))};
  if (race.other_thread != race.thread) mistake.detail += " and " + name(race.other_thread);
  return mistake;
}

}  // namespace memlings
