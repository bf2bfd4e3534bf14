// Under -fsanitize=bounds, g++ tells of an index beyond its array's length, but not where the array lies. The access
// that follows shows that, and the device knows whether it stays within the array's variable.
#pragma once
#include <cstdint>

#include "guest/protocol/layout.hpp"

namespace memlings::runtime {

constexpr std::uint64_t cudas_bytes = layout::device_size + layout::arena_size;

/// This many addresses from `layout::device_begin` on get a closer look. After a stray index all do, so that the common
/// access needs no test for that.
constinit inline thread_local std::uint64_t bytes_to_look_at = cudas_bytes;

inline bool has_stray_index() {
  return bytes_to_look_at != cudas_bytes;
}

/// For the thread's first access after a stray index.
void check_stray_index(std::uint64_t address, std::uint64_t size, bool is_write, std::uint64_t instruction);

}  // namespace memlings::runtime
