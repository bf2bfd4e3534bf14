#include "guest/runtime/arena_windows.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>

#include "guest/protocol/layout.hpp"

namespace memlings::runtime {
namespace {

bool is_mapped_whole = false;

void* map_arena(std::uint64_t address, std::uint64_t size, int flags) {
  return ::mmap(reinterpret_cast<void*>(address), size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_NORESERVE | flags,
                layout::arena_descriptor, static_cast<off_t>(address - layout::arena_begin));
}

/// Where the range is too large to reserve it stays empty all the same, since the system hands out addresses far off.
bool is_ours(void* mapping, std::uint64_t address) {
  return mapping == reinterpret_cast<void*>(address) || (mapping == MAP_FAILED && errno == ENOMEM);
}

}  // namespace

bool reserve_addresses() {
  void* const device = ::mmap(reinterpret_cast<void*>(layout::device_begin), layout::device_size, PROT_NONE,
                              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (!is_ours(device, layout::device_begin)) return false;
  void* const arena = map_arena(layout::arena_begin, layout::arena_size, 0);
  if (!is_ours(arena, layout::arena_begin)) return false;
  is_mapped_whole = arena != MAP_FAILED;
  if (is_mapped_whole) {
    ::close(layout::arena_descriptor);
  } else {
    ::fcntl(layout::arena_descriptor, F_SETFD, FD_CLOEXEC);
  }
  return true;
}

bool open_window(std::uint64_t address, std::uint64_t size) {
  return is_mapped_whole || map_arena(address, size, MAP_FIXED) != MAP_FAILED;
}

void close_window(std::uint64_t address, std::uint64_t size) {
  if (!is_mapped_whole) ::munmap(reinterpret_cast<void*>(address), size);
}

bool open_window_for_fault(std::uint64_t address) {
  const auto page = static_cast<std::uint64_t>(::getpagesize());
  return !is_mapped_whole && layout::is_in_arena(address) && open_window(address - address % page, page);
}

}  // namespace memlings::runtime
