// Counts the host code's accesses to memory, which are its work on any machine.
#pragma once
#include <algorithm>
#include <cstdint>

namespace memlings::runtime {

constexpr std::int64_t accesses_per_report = 1 << 21;
inline thread_local std::int64_t accesses_until_report = accesses_per_report;

/// Tells the device of this thread's count, and starts the next.
void report_host_work();

/// A long range counts once for each cache line. A wild size is about to crash the program, and that should be told.
[[gnu::always_inline]] inline void count_access(std::uint64_t size) {
  accesses_until_report -= static_cast<std::int64_t>(1 + std::min(size, std::uint64_t{1} << 30) / 64);
  if (accesses_until_report < 0) [[unlikely]]
    report_host_work();
}

}  // namespace memlings::runtime
