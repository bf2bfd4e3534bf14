#include "support/sandbox/worker.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <fstream>

#include "support/child_process.hpp"
#include "support/errors.hpp"
#include "support/janitor.hpp"
#include "support/sandbox/usage.hpp"
#include "support/stopwatch.hpp"

namespace memlings::sandbox {
namespace {

using Ending = WorkerResult::Ending;

/// The last byte of the worker's reply says what the others are.
enum ReplyKind : char { returned = 'r', usage_error = 'u', tool_error = 't' };

std::atomic<bool> worker_is_cancelled = false;

/// Other threads' pipes and locks would stay open for as long as the worker lives.
void close_descriptors_but(int kept) {
  std::vector<int> descriptors;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd", ignored)) {
    descriptors.push_back(std::atoi(entry.path().filename().c_str()));
  }
  for (const int descriptor : descriptors) {
    if (descriptor > STDERR_FILENO && descriptor != kept) ::close(descriptor);
  }
}

void become_worker(const std::filesystem::path& scratch, const WorkerLimits& limits, pid_t caller) {
  for (int signal = 1; signal < NSIG; ++signal) std::signal(signal, SIG_DFL);
  std::signal(SIGTERM, [](int) { worker_is_cancelled = true; });
  sigset_t none;
  ::sigemptyset(&none);
  ::pthread_sigmask(SIG_SETMASK, &none, nullptr);
  ::setsid();
  entrust_group(::getpid());
  ::prctl(PR_SET_PDEATHSIG, SIGTERM);
  if (::getppid() != caller) worker_is_cancelled = true;
  // In a container, process 1 may never reap what a killed sandbox leaves.
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);
  // The caller watches the limit. This ends a worker that has outlived the caller.
  const auto last_second = static_cast<rlim_t>(2 * limits.cpu_seconds) + 60;
  const rlimit cpu{last_second, last_second};
  const rlimit no_core{0, 0};
  ::setrlimit(RLIMIT_CPU, &cpu);
  ::setrlimit(RLIMIT_CORE, &no_core);
  // When the machine's memory runs out, the system should kill the worker or what it has started, and not the caller.
  std::ofstream("/proc/self/oom_score_adj") << 1000;
  ::setenv("TMPDIR", scratch.c_str(), 1);
}

std::string reply_of(const WorkerTask& task) noexcept {
  try {
    const Janitor janitor;  // The caller's own waits for the caller's end, and a worker may be killed alone.
    return task(worker_is_cancelled) + static_cast<char>(returned);
  } catch (const UsageError& error) {
    return error.what() + std::string(1, usage_error);
  } catch (const std::exception& error) {
    return error.what() + std::string(1, tool_error);
  }
}

[[noreturn]] void work(const WorkerTask& task, const std::filesystem::path& scratch, int reply_descriptor) noexcept {
  close_descriptors_but(reply_descriptor);
  const std::string reply = reply_of(task);
  while (::wait(nullptr) > 0 || errno == EINTR) {
  }
  ::rmdir(scratch.c_str());  // The caller may be gone.
  for (std::string_view rest = reply; !rest.empty();) {
    const ssize_t count = ::write(reply_descriptor, rest.data(), rest.size());
    if (count < 0 && errno != EINTR) ::_exit(1);
    if (count > 0) rest.remove_prefix(static_cast<std::size_t>(count));
  }
  ::_exit(0);
}

/// Appends what arrives within a moment. False at the end.
bool read_reply(int descriptor, std::string& reply) {
  pollfd readable{.fd = descriptor, .events = POLLIN};
  if (::poll(&readable, 1, 50) <= 0) return true;
  std::array<char, 16384> buffer{};
  const ssize_t count = ::read(descriptor, buffer.data(), buffer.size());
  if (count > 0) reply.append(buffer.data(), static_cast<std::size_t>(count));
  return count > 0 || (count < 0 && errno == EINTR);
}

Ending limit_reached(pid_t worker, const WorkerLimits& limits, const Stopwatch& stopwatch) {
  const Usage usage = usage_of(worker);
  if (limits.cancelled != nullptr && *limits.cancelled) return Ending::cancelled;
  if (usage.cpu_seconds > limits.cpu_seconds) return Ending::over_cpu;
  if (usage.memory_bytes > limits.memory_bytes) return Ending::over_memory;
  return stopwatch.seconds() > limits.wall_seconds ? Ending::over_wall_time : Ending::finished;
}

/// Gives it a moment to end the compilers that it has started.
void stop(pid_t worker, int descriptor) {
  ::kill(worker, SIGTERM);
  std::string ignored;
  for (const Stopwatch grace; grace.seconds() < 0.25 && read_reply(descriptor, ignored);) {
  }
  ::kill(worker, SIGKILL);
  // Its janitor holds the pipe until those have been ended.
  for (const Stopwatch tidying; tidying.seconds() < 2 && read_reply(descriptor, ignored);) {
  }
}

}  // namespace

WorkerResult run_in_worker(const WorkerTask& task, const std::filesystem::path& temporary_dir,
                           const WorkerLimits& limits) {
  const ScratchDir scratch(temporary_dir);
  ::chmod(scratch.path().c_str(), S_IRWXU | S_IXGRP | S_IXOTH);  // Confined commands may run as another user.
  Pipe pipe;
  const pid_t caller = ::getpid();
  // None of the caller's signal handlers may run in the worker before it has set its own.
  sigset_t all;
  sigset_t before;
  ::sigfillset(&all);
  ::pthread_sigmask(SIG_SETMASK, &all, &before);
  const pid_t worker = ::fork();
  if (worker != 0) ::pthread_sigmask(SIG_SETMASK, &before, nullptr);
  if (worker < 0) throw ToolError(fmt::format("cannot start a process: {}", std::strerror(errno)));
  if (worker == 0) {
    become_worker(scratch.path(), limits, caller);
    work(task, scratch.path(), pipe.write_end.get());
  }
  pipe.write_end.close();

  WorkerResult result;
  const Stopwatch stopwatch;
  while (result.ending == Ending::finished && read_reply(pipe.read_end.get(), result.value)) {
    result.ending = limit_reached(worker, limits, stopwatch);
  }
  if (result.ending != Ending::finished) stop(worker, pipe.read_end.get());
  take_back_group(worker);
  int status = 0;
  while (::waitpid(worker, &status, 0) < 0 && errno == EINTR) {
  }
  if (result.ending != Ending::finished) return {result.ending};
  if (status != 0 || result.value.empty()) return {Ending::died, "", WIFSIGNALED(status) ? WTERMSIG(status) : 0};
  const char kind = result.value.back();
  result.value.pop_back();
  if (kind == usage_error) throw UsageError(result.value);
  if (kind == tool_error) throw ToolError(result.value);
  return result;
}

}  // namespace memlings::sandbox
