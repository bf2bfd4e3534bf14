// The functions of protocol/wrapped_functions.hpp for texts. The linker sends the program's calls here first.
#include <algorithm>
#include <cstdio>
#include <cstring>

#include "guest/runtime/observed_text.hpp"

using memlings::runtime::observe;
using memlings::runtime::observe_first_character;
using memlings::runtime::observe_range;
using memlings::runtime::observe_text;
using Kind = memlings::protocol::HostAccessKind;

namespace {

/// A comparison reads up to the first difference.
[[gnu::always_inline]] inline void observe_comparison(const char* first, const char* second, std::size_t most) {
  if (most == 0) return;
  observe_first_character(first);
  observe_first_character(second);
  std::size_t last = 0;
  while (last + 1 < most && first[last] == second[last] && first[last] != '\0') ++last;
  observe(first + 1, last, Kind::read);
  observe(second + 1, last, Kind::read);
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker's names.
extern "C" {

int __real_strcmp(const char*, const char*);
int __real_strncmp(const char*, const char*, std::size_t);
char* __real_strcpy(char*, const char*);
char* __real_strncpy(char*, const char*, std::size_t);
char* __real_strcat(char*, const char*);
int __real_puts(const char*);
int __real_fputs(const char*, std::FILE*);
char* __real_fgets(char*, int, std::FILE*);

std::size_t __wrap_strlen(const char* text) {
  return observe_text(text);
}

int __wrap_strcmp(const char* first, const char* second) {
  observe_comparison(first, second, ~std::size_t{0});
  return __real_strcmp(first, second);
}

int __wrap_strncmp(const char* first, const char* second, std::size_t most) {
  observe_comparison(first, second, most);
  return __real_strncmp(first, second, most);
}

char* __wrap_strcpy(char* destination, const char* source) {
  observe_range(destination, observe_text(source) + 1, Kind::write);
  return __real_strcpy(destination, source);
}

char* __wrap_strncpy(char* destination, const char* source, std::size_t size) {
  if (size != 0) observe_first_character(source);
  observe(source, std::min(::strnlen(source, size) + 1, size), Kind::read);
  observe_range(destination, size, Kind::write);
  return __real_strncpy(destination, source, size);
}

char* __wrap_strcat(char* destination, const char* source) {
  char* const end = destination + observe_text(destination);
  const std::size_t size = observe_text(source) + 1;
  // From the start, since the end may be the variable's last byte.
  memlings::runtime::hold_to_variable(destination, static_cast<std::size_t>(end - destination) + size, Kind::write);
  observe(end, size, Kind::write);
  return __real_strcat(destination, source);
}

int __wrap_puts(const char* text) {
  observe_text(text);
  return __real_puts(text);
}

int __wrap_fputs(const char* text, std::FILE* stream) {
  observe_text(text);
  return __real_fputs(text, stream);
}

char* __wrap_fgets(char* destination, int size, std::FILE* stream) {
  char* const line = __real_fgets(destination, size, stream);
  if (line != nullptr) observe_range(line, __real_strlen(line) + 1, Kind::write);
  return line;
}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
