// The host's allocators. They are weak, so that a program may bring its own.
#include <dlfcn.h>
#include <malloc.h>

#include <cerrno>
#include <cstdlib>
#include <new>

#include "guest/runtime/access_log.hpp"
#include "guest/runtime/host_heap.hpp"
#include "guest/runtime/link.hpp"
#include "model/limits.hpp"

using memlings::runtime::Filling;
using memlings::runtime::trace_callers;

extern "C" {
void* memlings_malloc(std::size_t size) noexcept;
void* memlings_realloc(void* block, std::size_t size) noexcept;
void memlings_free(void* block) noexcept;
void memlings_delete(void* block) noexcept;
void memlings_delete_array(void* block) noexcept;
void memlings_delete_sized(void* block, std::size_t) noexcept;
void memlings_delete_sized_array(void* block, std::size_t) noexcept;

[[gnu::weak, gnu::alias("memlings_malloc")]] void* malloc(std::size_t size) noexcept;
[[gnu::weak, gnu::alias("memlings_realloc")]] void* realloc(void* block, std::size_t size) noexcept;
[[gnu::weak, gnu::alias("memlings_free")]] void free(void* block) noexcept;
}

namespace memlings::runtime {
namespace {

/// Through a volatile, since the compiler must not answer for the linker.
template <typename Function>
bool is_linked_as(Function* weak_name, Function* ours) {
  Function* const volatile linked = weak_name;
  return linked == ours;
}

/// A `free` of the program's own would hand a guarded block to glibc.
bool has_own_allocator() {
  return !is_linked_as(::malloc, memlings_malloc) || !is_linked_as(::realloc, memlings_realloc) ||
         !is_linked_as(::free, memlings_free);
}

/// It may well give the blocks of our `new` to `free`.
bool has_own_delete() {
  using Delete = void(void*) noexcept;
  using SizedDelete = void(void*, std::size_t) noexcept;
  return !is_linked_as<Delete>(::operator delete, memlings_delete) ||
         !is_linked_as<Delete>(::operator delete[], memlings_delete_array) ||
         !is_linked_as<SizedDelete>(::operator delete, memlings_delete_sized) ||
         !is_linked_as<SizedDelete>(::operator delete[], memlings_delete_sized_array);
}

void* allocate(const BlockRequest& request) {
  return has_own_allocator() ? allocate_plain_block(request) : allocate_block(request);
}

void* allocate_or_throw(BlockRequest request) {
  request.is_from_new = true;
  while (true) {
    if (void* block = has_own_allocator() ? std::malloc(request.size) : allocate_block(request)) return block;
    const std::new_handler handler = std::get_new_handler();
    if (handler == nullptr) throw std::bad_alloc();
    handler();
  }
}

/// Tells the device if it knows the memory. False if the block is CUDA's, which the host's allocator must not get.
bool announce_release(void* block) {
  const std::uint64_t address = word(block);
  if (layout::is_cudas(address)) {
    call("memlingsHostFree", {address, 0});
    return false;
  }
  const std::uint64_t size = std::max<std::uint64_t>(size_of_block(address).value_or(0), 1);
  if (is_watched(address, size)) call("memlingsHostFree", {address, size});
  return true;
}

}  // namespace
}  // namespace memlings::runtime

using memlings::runtime::allocate;

extern "C" {

void* memlings_malloc(std::size_t size) noexcept {
  return allocate({size, trace_callers(), Filling::poison});
}

void* memlings_realloc(void* block, std::size_t size) noexcept {
  if (block == nullptr) return allocate({size, trace_callers(), Filling::poison});
  if (!memlings::runtime::announce_release(block)) return nullptr;
  return memlings::runtime::resize_block(block, size, trace_callers());
}

void memlings_free(void* block) noexcept {
  if (block == nullptr || !memlings::runtime::announce_release(block)) return;
  memlings::runtime::release_block(block, trace_callers(), !memlings::runtime::has_own_delete());
}

[[gnu::weak]] void* calloc(std::size_t count, std::size_t size) noexcept {
  std::size_t total = 0;
  if (__builtin_mul_overflow(count, size, &total)) total = ~std::size_t{0};
  return allocate({total, trace_callers(), Filling::zeros});
}

[[gnu::weak]] void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
  return allocate({size, trace_callers(), Filling::poison, alignment});
}

[[gnu::weak]] void* memalign(std::size_t alignment, std::size_t size) noexcept {
  return allocate({size, trace_callers(), Filling::poison, alignment});
}

[[gnu::weak]] int posix_memalign(void** block, std::size_t alignment, std::size_t size) noexcept {
  if (alignment < sizeof(void*) || (alignment & (alignment - 1)) != 0) return EINVAL;
  *block = allocate({size, trace_callers(), Filling::poison, alignment});
  return *block != nullptr ? 0 : ENOMEM;
}

[[gnu::weak]] std::size_t malloc_usable_size(void* block) noexcept {
  if (const auto size = memlings::runtime::size_of_block(memlings::runtime::word(block))) return *size;
  return reinterpret_cast<std::size_t (*)(void*)>(::dlsym(RTLD_NEXT, "malloc_usable_size"))(block);
}
}

// The library's `new` would hide its caller from the trace. Its `delete` could not be told from `free`.
// NOLINTBEGIN(misc-new-delete-overloads,cert-dcl54-cpp)
extern "C" void* memlings_new(std::size_t size) {
  // What is larger is a container's, which fills it at once.
  const bool is_object = size <= memlings::limit::poisoned_object_bytes;
  return memlings::runtime::allocate_or_throw({size, trace_callers(), is_object ? Filling::poison : Filling::none});
}

[[gnu::weak, gnu::alias("memlings_new")]] void* operator new(std::size_t size);

[[gnu::weak]] void* operator new[](std::size_t size) {
  if (!memlings::runtime::is_linked_as<void*(std::size_t)>(::operator new, memlings_new)) return ::operator new(size);
  return memlings::runtime::allocate_or_throw({size, trace_callers(), Filling::poison});
}

extern "C" void memlings_delete(void* block) noexcept {
  if (memlings::runtime::has_own_allocator()) return std::free(block);
  if (block == nullptr || !memlings::runtime::announce_release(block)) return;
  memlings::runtime::release_block(block, trace_callers());
}

extern "C" void memlings_delete_array(void* block) noexcept {
  ::operator delete(block);
}

extern "C" void memlings_delete_sized(void* block, std::size_t) noexcept {
  ::operator delete(block);
}

extern "C" void memlings_delete_sized_array(void* block, std::size_t) noexcept {
  ::operator delete[](block);
}

[[gnu::weak, gnu::alias("memlings_delete")]] void operator delete(void* block) noexcept;
[[gnu::weak, gnu::alias("memlings_delete_array")]] void operator delete[](void* block) noexcept;
[[gnu::weak, gnu::alias("memlings_delete_sized")]] void operator delete(void* block, std::size_t) noexcept;
[[gnu::weak, gnu::alias("memlings_delete_sized_array")]] void operator delete[](void* block, std::size_t) noexcept;
// NOLINTEND(misc-new-delete-overloads,cert-dcl54-cpp)
