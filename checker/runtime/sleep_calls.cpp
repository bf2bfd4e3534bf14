// The functions of protocol/wrapped_functions.hpp that sleep. The card is quicker to answer a poll that does.
#include <unistd.h>

#include <ctime>

#include "runtime/link.hpp"

using memlings::runtime::sleep_count;

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker's names.
extern "C" {

unsigned __real_sleep(unsigned);
int __real_usleep(useconds_t);
int __real_nanosleep(const timespec*, timespec*);
int __real_clock_nanosleep(clockid_t, int, const timespec*, timespec*);

unsigned __wrap_sleep(unsigned seconds) {
  ++sleep_count;
  return __real_sleep(seconds);
}

int __wrap_usleep(useconds_t microseconds) {
  ++sleep_count;
  return __real_usleep(microseconds);
}

int __wrap_nanosleep(const timespec* time, timespec* rest) {
  ++sleep_count;
  return __real_nanosleep(time, rest);
}

int __wrap_clock_nanosleep(clockid_t clock, int flags, const timespec* time, timespec* rest) {
  ++sleep_count;
  return __real_clock_nanosleep(clock, flags, time, rest);
}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
