#pragma once
#include <sys/types.h>

namespace memlings {

/// What the threads of a process are doing at this moment. Where the system does not say, both are true.
struct ThreadActivity {
  bool may_be_running = false;
  bool may_await_input = false;  ///< One is blocked, and not just on a lock or asleep.
};

ThreadActivity activity_of(pid_t process);

}  // namespace memlings
