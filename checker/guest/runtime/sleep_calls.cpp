// The functions of protocol/wrapped_functions.hpp that sleep.
#include <unistd.h>

#include <ctime>
#include <utility>

#include "guest/runtime/host_functions.hpp"
#include "guest/runtime/link.hpp"

namespace {

/// Counts a sleep. One after a "not yet" is left out: the card counts questions, and is no further for it.
bool is_left_out() {
  ++memlings::runtime::sleep_count;
  memlings::runtime::note_sleep();
  return std::exchange(memlings::runtime::was_put_off, false);
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker's names.
extern "C" {

unsigned __real_sleep(unsigned);
int __real_usleep(useconds_t);
int __real_nanosleep(const timespec*, timespec*);
int __real_clock_nanosleep(clockid_t, int, const timespec*, timespec*);

unsigned __wrap_sleep(unsigned seconds) {
  return is_left_out() ? 0 : __real_sleep(seconds);
}

int __wrap_usleep(useconds_t microseconds) {
  return is_left_out() ? 0 : __real_usleep(microseconds);
}

int __wrap_nanosleep(const timespec* time, timespec* rest) {
  return is_left_out() ? 0 : __real_nanosleep(time, rest);
}

int __wrap_clock_nanosleep(clockid_t clock, int flags, const timespec* time, timespec* rest) {
  return is_left_out() ? 0 : __real_clock_nanosleep(clock, flags, time, rest);
}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
