#include "sim/execution/thread_activity.hpp"

#include <fmt/core.h>
#include <sys/syscall.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

namespace memlings {
namespace {

/// They wait for any of several files, or for a command that may ask the user.
constexpr long open_ended_calls[] = {SYS_ppoll, SYS_pselect6, SYS_epoll_pwait, SYS_wait4, SYS_waitid,
#ifdef __x86_64__
                                     SYS_poll,  SYS_select,   SYS_epoll_wait
#endif
};

bool may_await_user(const std::filesystem::path& task, long call, unsigned long descriptor) {
  std::error_code gone;
  if (call == SYS_read || call == SYS_readv) return is_character_file(task / "fd" / std::to_string(descriptor), gone);
  return std::find(std::begin(open_ended_calls), std::end(open_ended_calls), call) != std::end(open_ended_calls);
}

}  // namespace

std::optional<ThreadActivity> activity_of(pid_t process) {
  namespace fs = std::filesystem;
  std::optional<ThreadActivity> activity;
  std::error_code gone;
  for (fs::directory_iterator task(fmt::format("/proc/{}/task", process), gone); !gone && task != end(task);
       task.increment(gone)) {
    // The word "running", or the number of the system call that the thread is blocked in and its arguments.
    std::ifstream state(task->path() / "syscall");
    const bool is_running = state.peek() == 'r';
    long call = 0;
    unsigned long descriptor = 0;
    if (!is_running && !(state >> call >> std::hex >> descriptor)) continue;
    if (!activity) activity.emplace();
    if (is_running) activity->is_running = true;
    if (!is_running && may_await_user(task->path(), call, descriptor)) activity->may_await_user = true;
  }
  return activity;
}

}  // namespace memlings
