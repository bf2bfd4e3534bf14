// The functions of protocol/wrapped_functions.hpp that read a text. The linker sends the program's calls here first.
#include <printf.h>

#include <algorithm>
#include <cstdarg>
#include <cstdio>
#include <cstring>

#include "guest/runtime/access_log.hpp"

namespace {

/// Only its first character: where it ends is not known without reading memory that may not be the host's.
[[gnu::always_inline]] inline void observe_text(const char* text) {
  memlings::runtime::observe(text, 1, memlings::protocol::HostAccessKind::read);
}

using Texts = std::array<const char*, 32>;

/// The values that the format takes for texts, with null for each of the others.
Texts texts_among(const char* format, std::va_list given) {
  Texts texts{};
  std::array<int, texts.size()> types{};
  if (format == nullptr || std::strchr(format, 's') == nullptr) return texts;
  // A text of length zero is not read, and may start where its memory ends.
  for (const char* precision : {".*s", ".0s", ".s"}) {
    if (std::strstr(format, precision) != nullptr) return texts;
  }
  const std::size_t count = ::parse_printf_format(format, types.size(), types.data());
  std::va_list values;
  va_copy(values, given);
  // NOLINTBEGIN(bugprone-branch-clone,clang-analyzer-valist.Uninitialized): the types differ, and `va_copy` starts it.
  for (std::size_t index = 0; index < std::min(count, types.size()); ++index) {
    const int type = types[index];
    if (type == PA_STRING) {
      texts[index] = va_arg(values, const char*);
    } else if (type == (PA_DOUBLE | PA_FLAG_LONG_DOUBLE)) {
      va_arg(values, long double);
    } else if (type == PA_DOUBLE) {
      va_arg(values, double);
    } else {
      va_arg(values, void*);  // Every integer takes the room of a pointer.
    }
  }
  // NOLINTEND(bugprone-branch-clone,clang-analyzer-valist.Uninitialized)
  va_end(values);
  return texts;
}

[[gnu::always_inline]] inline int print_observed(std::FILE* stream, const char* format, std::va_list values) {
  observe_text(format);
  for (const char* text : texts_among(format, values)) {
    if (text != nullptr) observe_text(text);
  }
  return std::vfprintf(stream, format, values);
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker's names.
extern "C" {

std::size_t __real_strlen(const char*);
int __real_strcmp(const char*, const char*);
int __real_puts(const char*);
int __real_fputs(const char*, std::FILE*);
void* __real__ZStlsISt11char_traitsIcEERSt13basic_ostreamIcT_ES5_PKc(void*, const char*);

std::size_t __wrap_strlen(const char* text) {
  observe_text(text);
  return __real_strlen(text);
}

int __wrap_strcmp(const char* first, const char* second) {
  observe_text(first);
  observe_text(second);
  return __real_strcmp(first, second);
}

int __wrap_puts(const char* text) {
  observe_text(text);
  return __real_puts(text);
}

int __wrap_fputs(const char* text, std::FILE* stream) {
  observe_text(text);
  return __real_fputs(text, stream);
}

int __wrap_printf(const char* format, ...) {
  std::va_list values;
  va_start(values, format);
  const int printed = print_observed(stdout, format, values);
  va_end(values);
  return printed;
}

int __wrap_fprintf(std::FILE* stream, const char* format, ...) {
  std::va_list values;
  va_start(values, format);
  const int printed = print_observed(stream, format, values);
  va_end(values);
  return printed;
}

void* __wrap__ZStlsISt11char_traitsIcEERSt13basic_ostreamIcT_ES5_PKc(void* stream, const char* text) {
  observe_text(text);
  return __real__ZStlsISt11char_traitsIcEERSt13basic_ostreamIcT_ES5_PKc(stream, text);
}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
