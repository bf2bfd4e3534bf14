#include "sim/execution/thread_activity.hpp"

#include <fmt/core.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "guest/protocol/layout.hpp"

namespace memlings {

ThreadActivity activity_of(pid_t process) {
  namespace fs = std::filesystem;
  ThreadActivity activity;
  std::error_code gone;
  for (fs::directory_iterator task(fmt::format("/proc/{}/task", process), gone); !gone && task != end(task);
       task.increment(gone)) {
    // The word "running", or the number of the system call that the thread is blocked in and its arguments.
    std::ifstream state(task->path() / "syscall");
    if (state.peek() == 'r') {
      activity.may_be_running = true;
      continue;
    }
    long call = 0;
    unsigned long descriptor = 0;
    if (!(state >> call >> std::hex >> descriptor)) return {true, true};
    const bool is_transfer = call == SYS_read || call == SYS_readv || call == SYS_write || call == SYS_writev;
    const bool is_idle = call == SYS_futex || call == SYS_nanosleep || call == SYS_clock_nanosleep;
    if (call < 0 || (is_transfer && descriptor == layout::socket_descriptor)) {
      activity.may_be_running = true;
    } else if (is_transfer ? descriptor == STDIN_FILENO : !is_idle) {
      activity.may_await_input = true;
    }
  }
  return activity;
}

}  // namespace memlings
