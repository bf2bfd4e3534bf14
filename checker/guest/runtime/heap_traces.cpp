#include "guest/runtime/heap_traces.hpp"

#include <pthread.h>

#include <atomic>
#include <bit>

#include "guest/runtime/link.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker's and glibc's names.
extern "C" char __executable_start[], __etext[];
extern "C" void* __libc_stack_end;
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace memlings::runtime {
namespace {

constexpr std::size_t most_traces = 8192;
constexpr std::size_t most_probes = 16;
constexpr std::uint64_t largest_stack = std::uint64_t{1} << 30;

struct FrameRecord {
  const FrameRecord* outer;
  std::uint64_t return_address;
};

std::array<std::atomic<std::uint64_t>, most_traces> hashes;
std::array<protocol::Trace, most_traces> traces;

/// glibc keeps a thread's descriptor at the top of its stack, except the first thread's.
std::uint64_t top_of_stack(std::uint64_t address) {
  const std::uint64_t descriptor = word(::pthread_self());
  const std::uint64_t top = descriptor > address ? descriptor : word(__libc_stack_end);
  return top - address < largest_stack ? top : address;  // Or the program has switched to a stack of its own.
}

}  // namespace

TraceNumber number_trace(const void* frame) {
  const auto* record = static_cast<const FrameRecord*>(frame);
  const std::uint64_t top = top_of_stack(word(frame));
  protocol::Trace trace{};
  std::uint64_t hash = 0;
  for (std::uint32_t& instruction : trace) {
    if (record->return_address <= word(+__executable_start) || record->return_address > word(+__etext)) break;
    instruction = static_cast<std::uint32_t>(record->return_address - 1);
    hash = std::rotl(hash, 27) * 5 + instruction;
    // An optimised caller may keep anything in that register.
    const std::uint64_t outer = word(record->outer);
    if (outer <= word(record) || outer > top - sizeof(FrameRecord) || outer % alignof(FrameRecord) != 0) break;
    record = record->outer;
  }
  if (hash == 0) return 0;
  for (std::size_t probe = 0; probe < most_probes; ++probe) {
    const std::size_t number = (((hash * 0x9e37'79b9'7f4a'7c15) >> 40) + probe) % most_traces;
    if (number == 0) continue;
    std::uint64_t held = hashes[number].load(std::memory_order_relaxed);
    if (held == 0 && hashes[number].compare_exchange_strong(held, hash)) {
      traces[number] = trace;
      held = hash;
    }
    if (held == hash) return static_cast<TraceNumber>(number);
  }
  return 0;
}

protocol::Trace trace_numbered(TraceNumber number) {
  return traces[number % most_traces];
}

}  // namespace memlings::runtime
