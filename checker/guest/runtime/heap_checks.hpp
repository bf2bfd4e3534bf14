// Holds the host's accesses to the marks of its heap.
#pragma once
#include <span>

#include "guest/protocol/messages.hpp"
#include "guest/runtime/heap_marks.hpp"

namespace memlings::runtime {

/// `site` tells one instruction in one frame from others.
void check_heap_access(std::uint64_t address, std::uint64_t size, bool is_write, std::uint64_t site);

/// Whether the access needs no closer look. It also settles the first write to whole, fresh words.
[[gnu::always_inline]] inline bool passes_marks(std::uint64_t address, std::uint64_t size, bool is_write) {
  if (!__builtin_constant_p(size) || size > 4 * word_bytes) return false;
  Mark* marks = marks_at(address);
  if (marks == nullptr) return true;
  const std::size_t count = (size + word_bytes - 1) / word_bytes;
  std::uint32_t found = 0;
  __builtin_memcpy(&found, marks, count);
  if (found == 0) [[likely]]
    return true;
  if ((found & ~(mark::fresh * 0x0101'0101U)) != 0) return false;
  if (is_write) __builtin_memset(marks, 0, count);
  return true;
}

/// Tells the device of a use of `size` bytes at `address`, of which `culprit` is the first that is not the program's.
void report_misuse(protocol::HeapUse use, std::uint64_t address, std::uint64_t size, std::uint64_t culprit);

/// False if `unwritten_runs` is sure to find none in the block's part of the range.
bool may_be_unwritten(const protocol::HeapBlock& block, std::uint64_t address, std::uint64_t size);

/// The runs of a range within one block that nothing has written: no write was seen, and they still hold the poison.
/// If any word there has changed unseen, a library writes to the block, and none is returned. Valid until the next
/// call.
std::span<const protocol::ByteRun> unwritten_runs(std::uint64_t address, std::uint64_t size);

}  // namespace memlings::runtime
