#pragma once
#include <cstdint>

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): glibc's name.
extern "C" void* __libc_stack_end;

namespace memlings::runtime {

/// The system maps nothing else this close to the top of the first thread's stack.
constexpr std::uint64_t deepest_stack_bytes = std::uint64_t{64} << 20;

/// Where the frames of the running function's callers begin.
[[gnu::always_inline]] inline std::uint64_t start_of_callers() {
  return reinterpret_cast<std::uint64_t>(__builtin_dwarf_cfa());
}

inline bool is_in_first_threads_stack(std::uint64_t address) {
  return reinterpret_cast<std::uint64_t>(__libc_stack_end) - address < deepest_stack_bytes;
}

[[gnu::always_inline]] inline bool is_in_own_stack(std::uint64_t address) {
  // glibc keeps the variables of any later thread right above its stack.
  static constinit thread_local char above_stack = 0;
  const std::uint64_t start = start_of_callers();
  return address - start < deepest_stack_bytes &&
         (is_in_first_threads_stack(address) || address < reinterpret_cast<std::uint64_t>(&above_stack));
}

}  // namespace memlings::runtime
