// Tells the pattern that g++ gives a fresh local from the same bytes that the program has stored.
//
// The compiler's fill of an array or a struct has no hook. A store's hook comes before the store and lacks the value,
// so each thread remembers its latest store into its stack, and looks at the next one what that has left.
#pragma once
#include <span>

#include "guest/protocol/messages.hpp"

namespace memlings::runtime {

/// For a store that may go into a stack. It is about to take place, or just has.
void note_stack_store(std::uint64_t address, std::uint64_t size);
/// The latest store has taken place.
void settle_latest_store();
/// The latest store does not count, or has failed.
void forget_latest_store();

/// The runs of whole words of a local that hold the pattern, although no store has left it there. Valid until the next
/// call.
std::span<const protocol::ByteRun> runs_of_fresh_pattern(std::uint64_t address, std::uint64_t size);

}  // namespace memlings::runtime
