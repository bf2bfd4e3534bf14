// In the program as in the device, a fault for each fresh page of 4 KiB costs more than the work on its bytes.
#pragma once
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <cstdint>

namespace memlings {

constexpr std::size_t huge_page_bytes = 2 << 20;

/// Asks the system for huge pages, of which one touch commits a whole one. A system that refuses is only slower.
inline void prefer_huge_pages(const void* memory, std::size_t size_in_bytes) {
  if (size_in_bytes < huge_page_bytes) return;
  const auto address = reinterpret_cast<std::uintptr_t>(memory);
  const std::size_t lead = address % static_cast<std::size_t>(::getpagesize());
  const int saved_errno = errno;  // This also runs inside a program's `malloc`.
  ::madvise(reinterpret_cast<void*>(address - lead), size_in_bytes + lead, MADV_HUGEPAGE);
  errno = saved_errno;
}

}  // namespace memlings
