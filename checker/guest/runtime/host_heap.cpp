// The host's allocators, so that a copy can be held to its block and `free` of CUDA's memory is seen.
#include "guest/runtime/host_heap.hpp"

#include <array>
#include <cerrno>
#include <new>

#include "guest/protocol/huge_pages.hpp"
#include "guest/runtime/access_log.hpp"
#include "guest/runtime/link.hpp"
#include "guest/runtime/spin_lock.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): glibc's names.
extern "C" {
void* __libc_malloc(std::size_t);
void* __libc_calloc(std::size_t, std::size_t);
void* __libc_realloc(void*, std::size_t);
void* __libc_memalign(std::size_t, std::size_t);
void __libc_free(void*);
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace memlings::runtime {
namespace {

/// A cache, not a ledger: where two blocks want one entry the larger stays, and the other goes unchecked.
std::array<HeapBlock, 2048> blocks;
std::atomic_flag blocks_flag;
/// The first large blocks are nearly always filled whole. This bounds what is lost where they are not.
std::size_t bytes_left_for_huge_pages = 16 << 20;

HeapBlock& entry_for(std::uint64_t address) {
  return blocks[((address * 0x9e37'79b9'7f4a'7c15) >> 40) % blocks.size()];
}

[[gnu::always_inline]] inline void* remember(void* block, std::size_t size) {
  if (block == nullptr) return nullptr;
  const SpinLock lock(blocks_flag);
  if (size >= huge_page_bytes && size <= bytes_left_for_huge_pages) {
    bytes_left_for_huge_pages -= size;
    prefer_huge_pages(block, size);
  }
  HeapBlock& entry = entry_for(word(block));
  if (size >= entry.size || entry.begin == word(block)) {
    entry = {word(block), size, word(__builtin_return_address(0)) - 1};
  }
  return block;
}

/// False if the block is CUDA's, which the host's allocator must not get.
bool forget(void* block) {
  const std::uint64_t address = word(block);
  if (layout::is_cudas(address)) {
    call("memlingsHostFree", {address, 0});
    return false;
  }
  std::uint64_t size = 1;
  {
    const SpinLock lock(blocks_flag);
    if (HeapBlock& entry = entry_for(address); entry.begin == address) {
      size = entry.size;
      entry = {};
    }
  }
  if (is_watched(address, size)) call("memlingsHostFree", {address, size});
  return true;
}

}  // namespace

HeapBlock heap_block_around(std::uint64_t address) {
  const SpinLock lock(blocks_flag);
  if (const HeapBlock& entry = entry_for(address); entry.begin == address) return entry;
  for (const HeapBlock& block : blocks) {
    if (address - block.begin < block.size) return block;
  }
  return {};
}

}  // namespace memlings::runtime

using memlings::runtime::forget;
using memlings::runtime::remember;

// Weak, so that a program may bring allocators of its own.
extern "C" {

[[gnu::weak]] void* malloc(std::size_t size) noexcept {
  return remember(__libc_malloc(size), size);
}

[[gnu::weak]] void* calloc(std::size_t count, std::size_t size) noexcept {
  return remember(__libc_calloc(count, size), count * size);
}

[[gnu::weak]] void* realloc(void* block, std::size_t size) noexcept {
  if (block != nullptr && !forget(block)) return nullptr;
  return remember(__libc_realloc(block, size), size);
}

[[gnu::weak]] void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
  return remember(__libc_memalign(alignment, size), size);
}

[[gnu::weak]] int posix_memalign(void** block, std::size_t alignment, std::size_t size) noexcept {
  if (alignment < sizeof(void*) || (alignment & (alignment - 1)) != 0) return EINVAL;
  *block = remember(__libc_memalign(alignment, size), size);
  return *block != nullptr ? 0 : ENOMEM;
}

[[gnu::weak]] void free(void* block) noexcept {
  if (block != nullptr && forget(block)) __libc_free(block);
}
}
