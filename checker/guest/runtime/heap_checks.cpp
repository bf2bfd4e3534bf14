#include "guest/runtime/heap_checks.hpp"

#include <algorithm>

#include "guest/protocol/poison.hpp"
#include "guest/runtime/link.hpp"

namespace memlings::runtime {
namespace {

constexpr std::uint64_t end_of_addresses = region_bytes * std::tuple_size_v<decltype(marks_by_region)>;
constexpr std::uint64_t longest_checked_range = std::uint64_t{1} << 36;

std::array<std::atomic<std::uint64_t>, 256> reported_sites;
std::array<protocol::ByteRun, protocol::max_unwritten_runs> runs;

/// A loop that has left its block would otherwise ask the device at each step.
bool is_first_misuse_at(std::uint64_t site) {
  for (std::atomic<std::uint64_t>& entry : reported_sites) {
    std::uint64_t held = entry.load(std::memory_order_relaxed);
    if (held == 0 && entry.compare_exchange_strong(held, site)) return true;
    if (held == site) return false;
  }
  return false;
}

std::uint64_t word_around(std::uint64_t address) {
  return address - address % word_bytes;
}

/// The first byte of the range that belongs to no live block; `end` if there is none.
std::uint64_t first_forbidden(std::uint64_t begin, std::uint64_t end) {
  const std::uint64_t found = find_mark(word_around(begin), end, mark::forbidden | mark::excess);
  if (found == end) return end;
  const Mark value = mark_at(found);
  return std::clamp((value & mark::forbidden) != 0 ? found : found + word_bytes - (value & mark::excess), begin, end);
}

/// For a range within a block, whose last word alone can have another mark.
void note_write(std::uint64_t begin, std::uint64_t end) {
  const std::uint64_t first = find_mark(word_around(begin), end, mark::fresh);
  if (first == end) return;
  const std::uint64_t last = word_around(end - 1);
  set_marks(first, last, 0);
  if (Mark* value = marks_at(last)) *value &= ~mark::fresh;
}

bool holds_poison(std::uint64_t address) {
  const std::uint64_t pattern = poison_at(address - address % sizeof pattern);
  return __builtin_memcmp(reinterpret_cast<const void*>(address),
                          reinterpret_cast<const char*>(&pattern) + address % sizeof pattern, word_bytes) == 0;
}

}  // namespace

void check_heap_access(std::uint64_t address, std::uint64_t size, bool is_write, std::uint64_t site) {
  if (address >= end_of_addresses) return;
  const std::uint64_t end = std::min(address + std::min(size, longest_checked_range), end_of_addresses);
  const std::uint64_t culprit = first_forbidden(address, end);
  if (is_write && culprit > address) note_write(address, culprit);
  if (culprit == end || !is_first_misuse_at(site)) return;
  report_misuse(is_write ? protocol::HeapUse::write : protocol::HeapUse::read, address, size, culprit);
}

void report_misuse(protocol::HeapUse use, std::uint64_t address, std::uint64_t size, std::uint64_t culprit) {
  call("memlingsHeapMisuse", {word(use), address, size, culprit});
}

bool may_be_unwritten(const protocol::HeapBlock& block, std::uint64_t address, std::uint64_t size) {
  if (address - block.begin >= block.size) return false;
  const std::uint64_t end = address + std::min(size, block.begin + block.size - address);
  const std::uint64_t first = find_mark(word_around(address), end, mark::fresh);
  return first != end && holds_poison(first);
}

std::span<const protocol::ByteRun> unwritten_runs(std::uint64_t address, std::uint64_t size) {
  const std::uint64_t end = address + size;
  std::size_t count = 0;
  for (std::uint64_t at = word_around(address); (at = find_mark(at, end, mark::fresh)) < end;) {
    const std::uint64_t first = std::max(at, address);
    for (; at < end && (mark_at(at) & mark::fresh) != 0; at += word_bytes) {
      if (!holds_poison(at)) return {};
    }
    if (count < runs.size()) runs[count++] = {first - address, std::min(at, end) - first};
  }
  return std::span(runs).first(count);
}

}  // namespace memlings::runtime
