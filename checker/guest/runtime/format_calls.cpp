// The functions of protocol/wrapped_functions.hpp that print or scan values. The linker sends the program's calls here
// first.
#include <printf.h>

#include <algorithm>
#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <istream>

#include "guest/runtime/observed_text.hpp"

using namespace memlings::runtime;
using Kind = memlings::protocol::HostAccessKind;

namespace {

/// Whether a text may have a precision: it then needs no end, and at length zero not even a first character.
bool has_cut_text(const char* format) {
  for (const char* dot = format; (dot = std::strchr(dot, '.')) != nullptr; ++dot) {
    if (dot[1 + std::strspn(dot + 1, "0123456789*$")] == 's') return true;
  }
  return false;
}

[[gnu::always_inline]] inline void observe_printing(const char* format, std::va_list values) {
  if (format == nullptr) return;
  observe_text(format);
  if (fresh_read_count == 0 && std::strchr(format, 's') == nullptr) return;
  const bool are_texts_whole = !has_cut_text(format);
  std::array<int, 32> types{};
  const std::size_t count = ::parse_printf_format(format, types.size(), types.data());
  // NOLINTBEGIN(clang-analyzer-valist.Uninitialized): the caller starts it.
  for (const int type : std::span(types).first(std::min(count, types.size()))) {
    if (type == PA_STRING) {
      const char* const text = va_arg(values, const char*);
      if (text != nullptr && are_texts_whole) observe_text(text);
    } else if (type == (PA_DOUBLE | PA_FLAG_LONG_DOUBLE)) {
      va_arg(values, long double);
    } else if (type == PA_DOUBLE) {
      check_printed(va_arg(values, double));
    } else {
      check_printed(va_arg(values, std::uint64_t));  // Every integer takes the room of a pointer.
    }
  }
  // NOLINTEND(clang-analyzer-valist.Uninitialized)
}

/// Returns `length`, which was meant to be printed. `room` counts the closing zero.
[[gnu::always_inline]] inline int observe_printed(char* destination, std::size_t room, int length) {
  if (length >= 0) observe(destination, std::min(static_cast<std::size_t>(length) + 1, room), Kind::write);
  return length;
}

/// Only the first byte of each value that was assigned. With numbered values, it is not known which those were.
[[gnu::always_inline]] inline void observe_scanned(const char* format, int assigned, std::va_list targets) {
  if (std::strchr(format, '$') != nullptr) return;
  // NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): the caller starts it.
  for (; assigned > 0; --assigned) observe(va_arg(targets, void*), 1, Kind::write);
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses,readability-identifier-naming): the linker's
// names.
#define PRINTS(print)               \
  std::va_list values;              \
  va_start(values, format);         \
  observe_printing(format, values); \
  va_end(values);                   \
  va_start(values, format);         \
  const int length = print;         \
  va_end(values);                   \
  return length

#define SCANS(scan)                           \
  std::va_list values;                        \
  std::va_list targets;                       \
  va_start(values, format);                   \
  va_copy(targets, values);                   \
  const int assigned = scan;                  \
  observe_scanned(format, assigned, targets); \
  va_end(targets);                            \
  va_end(values);                             \
  return assigned

#define SCANNERS(standard)                                                       \
  int __wrap___##standard##_scanf(const char* format, ...) {                     \
    SCANS(std::vfscanf(stdin, format, values));                                  \
  }                                                                              \
  int __wrap___##standard##_fscanf(std::FILE* stream, const char* format, ...) { \
    SCANS(std::vfscanf(stream, format, values));                                 \
  }                                                                              \
  int __wrap___##standard##_sscanf(const char* text, const char* format, ...) {  \
    observe_first_character(text);                                               \
    SCANS(std::vsscanf(text, format, values));                                   \
  }

/// `std::ostream << Number` and `std::istream >> Number`, where `letter` is the type's in a linker's name.
#define STREAMED(letter, Number, Printed)                                        \
  void* __real__ZNSolsE##letter(void*, Number);                                  \
  void* __wrap__ZNSolsE##letter(void* stream, Number number) {                   \
    if (fresh_read_count != 0) check_printed(static_cast<Printed>(number));      \
    return __real__ZNSolsE##letter(stream, number);                              \
  }                                                                              \
  std::istream* __real__ZNSirsER##letter(std::istream*, Number*);                \
  std::istream* __wrap__ZNSirsER##letter(std::istream* stream, Number* number) { \
    __real__ZNSirsER##letter(stream, number);                                    \
    if (!stream->fail()) observe(number, sizeof *number, Kind::write);           \
    return stream;                                                               \
  }

extern "C" {

int __wrap_printf(const char* format, ...) {
  PRINTS(std::vfprintf(stdout, format, values));
}

int __wrap_fprintf(std::FILE* stream, const char* format, ...) {
  PRINTS(std::vfprintf(stream, format, values));
}

int __wrap_sprintf(char* destination, const char* format, ...) {
  PRINTS(observe_printed(destination, ~std::size_t{0}, std::vsprintf(destination, format, values)));
}

int __wrap_snprintf(char* destination, std::size_t room, const char* format, ...) {
  PRINTS(observe_printed(destination, room, std::vsnprintf(destination, room, format, values)));
}

SCANNERS(isoc99)
SCANNERS(isoc23)

STREAMED(i, int, std::uint64_t)
STREAMED(j, unsigned, std::uint64_t)
STREAMED(l, long, std::uint64_t)
STREAMED(m, unsigned long, std::uint64_t)
STREAMED(x, long long, std::uint64_t)
STREAMED(y, unsigned long long, std::uint64_t)
STREAMED(f, float, double)
STREAMED(d, double, double)

void* __real__ZStlsISt11char_traitsIcEERSt13basic_ostreamIcT_ES5_PKc(void*, const char*);
void* __wrap__ZStlsISt11char_traitsIcEERSt13basic_ostreamIcT_ES5_PKc(void* stream, const char* text) {
  if (text != nullptr) observe_text(text);
  return __real__ZStlsISt11char_traitsIcEERSt13basic_ostreamIcT_ES5_PKc(stream, text);
}
}
// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses,readability-identifier-naming)
