#include "guest/runtime/polls.hpp"

#include <atomic>

#include "guest/runtime/host_functions.hpp"
#include "guest/runtime/link.hpp"

namespace memlings::runtime {
namespace {

/// Addresses that no queued work writes, so that reading them needs no call.
struct SettledRange {
  std::array<std::uint64_t, 2> bounds;
  std::uint64_t generation;
};

std::atomic<std::uint64_t> generation = 1;
thread_local std::array<SettledRange, 8> settled_ranges;
thread_local std::size_t settled_count = 0;

}  // namespace

void announce_poll(std::uint64_t address, std::uint64_t size, bool is_update) {
  if (is_in_host_function) return;
  SettledRange answer{{}, generation};
  for (const SettledRange& range : settled_ranges) {
    if (range.generation == answer.generation && address >= range.bounds[0] && address + size <= range.bounds[1])
      return;
  }
  call(poll_call, {address, size, word(is_update), word(&answer.bounds)});
  if (answer.bounds[1] != 0) settled_ranges[settled_count++ % settled_ranges.size()] = answer;
}

void expect_new_work() {
  ++generation;
}

}  // namespace memlings::runtime
