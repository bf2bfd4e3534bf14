#pragma once
#include <sys/types.h>

#include <cstdint>

namespace memlings::sandbox {

/// What one process has taken. All is 0 once it is gone.
struct Usage {
  double cpu_seconds = 0;
  std::uint64_t memory_bytes = 0;  ///< Resident, swapped out, and in page tables.
  std::uint64_t threads = 0;
};

Usage usage_of(pid_t process);

}  // namespace memlings::sandbox
