#pragma once
#include <sys/types.h>

#include <optional>

namespace memlings {

/// What the threads of a process are doing at this moment.
struct ThreadActivity {
  bool is_running = false;  ///< One has a processor or waits for one.
  bool may_await_user = false;
};

/// None where the system does not say.
std::optional<ThreadActivity> activity_of(pid_t process);

}  // namespace memlings
