// Tells the pattern that g++ gives a fresh local from the same bytes that the program has stored.
//
// The compiler's fill of an array or a struct has no hook. A store's hook comes before the store and lacks the value,
// so each thread remembers its latest store into its stack, and looks at the next one what that has left.
#pragma once
#include <span>

#include "guest/protocol/messages.hpp"
#include "guest/protocol/poison.hpp"
#include "guest/runtime/own_stack.hpp"

namespace memlings::runtime {

struct StackStore {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
};

constinit inline thread_local StackStore latest_store;
/// As far as stores have shown it.
constinit inline thread_local std::uint64_t end_of_own_stack = 0;

/// For a store that may go into a stack. It is about to take place, or just has.
void note_stack_store(std::uint64_t address, std::uint64_t size);

/// The same, for any store. In a loop over a local array it ends here: the last store was short, and has
/// left no pattern.
[[gnu::always_inline]] inline void note_store(std::uint64_t address, std::uint64_t size) {
  if (address < start_of_callers()) return;
  const auto [begin, end] = latest_store;
  const auto* const bytes = reinterpret_cast<const std::uint8_t*>(begin);
  const bool is_own = address < end_of_own_stack && end_of_own_stack - start_of_callers() < deepest_stack_bytes;
  if (is_own && end - begin - 1 < 8 && bytes[0] != pattern_of_locals && bytes[end - begin - 1] != pattern_of_locals) {
    latest_store = {address, address + size};
  } else {
    note_stack_store(address, size);
  }
}

/// The latest store has taken place.
void settle_latest_store();
/// The latest store does not count, or has failed.
void forget_latest_store();

/// The runs of whole words of a local that hold the pattern, although no store has left it there. Valid until the next
/// call.
std::span<const protocol::ByteRun> runs_of_fresh_pattern(std::uint64_t address, std::uint64_t size);

}  // namespace memlings::runtime
