// The functions of protocol/wrapped_functions.hpp for bytes. The linker sends the program's calls here first.
#include <unistd.h>

#include <cstdio>

#include "guest/runtime/access_log.hpp"

using memlings::runtime::observe;
using Kind = memlings::protocol::HostAccessKind;

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker's names.
extern "C" {

void* __real_memcpy(void*, const void*, std::size_t);
void* __real_memmove(void*, const void*, std::size_t);
void* __real_memset(void*, int, std::size_t);
int __real_memcmp(const void*, const void*, std::size_t);
std::size_t __real_fread(void*, std::size_t, std::size_t, std::FILE*);
std::size_t __real_fwrite(const void*, std::size_t, std::size_t, std::FILE*);
ssize_t __real_read(int, void*, std::size_t);
ssize_t __real_write(int, const void*, std::size_t);

void* __wrap_memcpy(void* destination, const void* source, std::size_t size) {
  observe(source, size, Kind::read);
  observe(destination, size, Kind::write);
  return __real_memcpy(destination, source, size);
}

void* __wrap_memmove(void* destination, const void* source, std::size_t size) {
  observe(source, size, Kind::read);
  observe(destination, size, Kind::write);
  return __real_memmove(destination, source, size);
}

void* __wrap_memset(void* destination, int value, std::size_t size) {
  observe(destination, size, Kind::write);
  return __real_memset(destination, value, size);
}

int __wrap_memcmp(const void* first, const void* second, std::size_t size) {
  observe(first, size, Kind::read);
  observe(second, size, Kind::read);
  return __real_memcmp(first, second, size);
}

std::size_t __wrap_fread(void* destination, std::size_t size, std::size_t count, std::FILE* stream) {
  const std::size_t filled = __real_fread(destination, size, count, stream);
  const bool was_refused = filled == 0 && std::ferror(stream) != 0;
  observe(destination, was_refused ? size * count : size * filled, Kind::write);
  return filled;
}

std::size_t __wrap_fwrite(const void* source, std::size_t size, std::size_t count, std::FILE* stream) {
  observe(source, size * count, Kind::read);
  return __real_fwrite(source, size, count, stream);
}

ssize_t __wrap_read(int descriptor, void* destination, std::size_t size) {
  const ssize_t filled = __real_read(descriptor, destination, size);
  const bool is_device = !memlings::layout::is_in_arena(reinterpret_cast<std::uint64_t>(destination));
  if (filled >= 0 || is_device) observe(destination, filled < 0 ? size : static_cast<std::size_t>(filled), Kind::write);
  return filled;
}

ssize_t __wrap_write(int descriptor, const void* source, std::size_t size) {
  observe(source, size, Kind::read);
  return __real_write(descriptor, source, size);
}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
