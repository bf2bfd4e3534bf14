#include "guest/runtime/stored_pattern.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <utility>

#include "guest/runtime/heap_marks.hpp"
#include "guest/runtime/thread_clocks.hpp"

namespace memlings::runtime {
namespace {

/// Words that share an entry, like later frames in the same place, can hide a mistake but invent none.
std::array<std::atomic<bool>, std::size_t{1} << 21> stored_words;
std::array<protocol::ByteRun, protocol::max_unwritten_runs> runs;

std::atomic<bool>& is_stored(std::uint64_t address) {
  return stored_words[address / word_bytes % stored_words.size()];
}

bool is_pattern(std::uint64_t address) {
  return *reinterpret_cast<const std::uint8_t*>(address) == pattern_of_locals;
}

bool is_word_of_pattern(std::uint64_t address) {
  std::uint32_t value = 0;
  __builtin_memcpy(&value, reinterpret_cast<const void*>(address), sizeof value);
  return value == pattern_of_locals * 0x0101'0101U;
}

/// For the part of one word that begins here, and that a store has covered.
[[gnu::noinline]] void mark_word(std::uint64_t begin, std::uint64_t end_of_store) {
  bool has_left_pattern = true;
  for (std::uint64_t at = begin; at < std::min(end_of_store, round_up(begin + 1, word_bytes)); ++at)
    has_left_pattern = has_left_pattern && is_pattern(at);
  const bool owns_entry =
      !has_threads && reinterpret_cast<std::uint64_t>(__libc_stack_end) - begin < stored_words.size() * word_bytes;
  if (has_left_pattern || owns_entry) is_stored(begin).store(has_left_pattern, std::memory_order_relaxed);
}

void mark_pattern(StackStore store) {
  const std::uint64_t size = store.end - store.begin;
  if (size > sizeof size && std::memchr(reinterpret_cast<const void*>(store.begin), pattern_of_locals, size) == nullptr)
    return;
  for (std::uint64_t at = store.begin; at < store.end; at = round_up(at + 1, word_bytes)) {
    if (is_pattern(at) || is_stored(at).load(std::memory_order_relaxed)) [[unlikely]]
      mark_word(at, store.end);
  }
}

/// This thread may end before it can look, so any value counts.
[[gnu::noinline]] void mark_store_into_another_stack(StackStore store) {
  for (std::uint64_t at = store.begin; at < store.end; at = round_up(at + 1, word_bytes))
    is_stored(at).store(true, std::memory_order_relaxed);
}

}  // namespace

void note_stack_store(std::uint64_t address, std::uint64_t size) {
  if (size > deepest_stack_bytes) return;
  if (is_in_own_stack(address)) {
    end_of_own_stack = std::max(end_of_own_stack, address + 1);
    return mark_pattern(std::exchange(latest_store, {address, address + size}));
  }
  if (is_in_first_threads_stack(address)) mark_store_into_another_stack({address, address + size});
}

void settle_latest_store() {
  if (latest_store.begin != 0) mark_pattern(std::exchange(latest_store, {}));
}

void forget_latest_store() {
  latest_store = {};
}

std::span<const protocol::ByteRun> runs_of_fresh_pattern(std::uint64_t address, std::uint64_t size) {
  settle_latest_store();
  std::size_t count = 0;
  for (std::uint64_t at = round_up(address, word_bytes); at + word_bytes <= address + size; at += word_bytes) {
    if (!is_word_of_pattern(at) || is_stored(at).load(std::memory_order_relaxed)) continue;
    if (count != 0 && runs[count - 1].offset + runs[count - 1].size == at - address) {
      runs[count - 1].size += word_bytes;
    } else if (count < runs.size()) {
      runs[count++] = {at - address, word_bytes};
    }
  }
  return std::span(runs).first(count);
}

}  // namespace memlings::runtime
