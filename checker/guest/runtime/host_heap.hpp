// The host's heap: glibc's blocks, with a guard on both sides, and held back for a while after their release.
#pragma once
#include <cstddef>
#include <optional>

#include "guest/runtime/heap_traces.hpp"

namespace memlings::runtime {

enum class Filling : std::uint8_t { none, zeros, poison };

struct BlockRequest {
  std::size_t size = 0;
  TraceNumber made_by = 0;
  Filling filling = Filling::none;
  std::size_t alignment = alignof(std::max_align_t);
  std::size_t spare = 0;  ///< Room to grow in.
  bool is_from_new = false;
};

/// Null if there is no room. Where guards would take too much memory, the block is a plain one of glibc's.
void* allocate_block(const BlockRequest& request);
/// A block with no guards.
void* allocate_plain_block(const BlockRequest& request);
/// These take plain blocks too. `is_by_free` if the caller is sure to be no `delete`.
void release_block(void* block, TraceNumber freed_by, bool is_by_free = false);
void* resize_block(void* block, std::size_t size, TraceNumber resized_by);

/// Of the guarded block that starts at the address.
std::optional<std::uint64_t> size_of_block(std::uint64_t address);
/// The guarded block, live or freed, that holds the address in itself or in its guards.
protocol::HeapBlock heap_block_around(std::uint64_t address);

}  // namespace memlings::runtime
