#include "support/child_process.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstring>

#include "support/environment.hpp"
#include "support/errors.hpp"
#include "support/janitor.hpp"

namespace memlings {
namespace {

/// Everything is made ready beforehand: between `vfork` and `execve` the child may only make system calls.
struct Preparation {
  const Command& command;
  std::string program;
  std::vector<char*> arguments;
  std::vector<char*> environment;
  std::vector<InheritedDescriptor> descriptors;
  pid_t parent = ::getpid();
  volatile int failure = 0;  ///< The child's `errno`, which we see because it shares our memory.
};

std::string find_program(const std::string& name) {
  // The child changes its folder first, so a relative path would lead elsewhere.
  if (name.find('/') != std::string::npos) return std::filesystem::absolute(name);
  for (const std::string& dir : environment_list("PATH", "/usr/bin:/bin")) {
    const std::filesystem::path candidate = std::filesystem::path(dir) / name;
    if (::access(candidate.c_str(), X_OK) == 0) return std::filesystem::absolute(candidate);
  }
  throw ToolError(fmt::format("cannot start {}: it is not in any folder of PATH", name));
}

std::string_view variable_name(std::string_view entry) {
  return entry.substr(0, entry.find('='));
}

std::vector<char*> merged_environment(const Command& command) {
  const std::vector<std::string>& changes = command.environment;
  std::vector<char*> entries;
  for (char** ours = environ; command.inherits_environment && *ours != nullptr; ++ours) {
    const auto replaces = [&](const std::string& change) { return variable_name(change) == variable_name(*ours); };
    if (std::none_of(changes.begin(), changes.end(), replaces)) entries.push_back(*ours);
  }
  for (const std::string& change : changes) {
    if (change.find('=') != std::string::npos) entries.push_back(const_cast<char*>(change.c_str()));
  }
  entries.push_back(nullptr);
  return entries;
}

bool place_descriptors(std::vector<InheritedDescriptor>& descriptors) {
  int first_spare = 0;
  for (const InheritedDescriptor& descriptor : descriptors) first_spare = std::max(first_spare, descriptor.childs + 1);
  // One descriptor's new number may be another's old one, so all move out of the way first.
  for (InheritedDescriptor& descriptor : descriptors) {
    const int source = descriptor.ours >= 0 ? descriptor.ours : ::open("/dev/null", O_RDWR | O_CLOEXEC);
    descriptor.ours = ::fcntl(source, F_DUPFD_CLOEXEC, first_spare);
    if (descriptor.ours < 0) return false;
  }
#ifdef SYS_close_range
  constexpr unsigned close_on_exec = 4;  // CLOSE_RANGE_CLOEXEC, for what we inherited ourselves. Old kernels lack it.
  ::syscall(SYS_close_range, 3, ~0U, close_on_exec);
#endif
  return std::all_of(descriptors.begin(), descriptors.end(),
                     [](const InheritedDescriptor& moved) { return ::dup2(moved.ours, moved.childs) >= 0; });
}

bool apply_limit(const ResourceLimit& limit) {
  rlimit current{};
  if (::getrlimit(limit.resource, &current) != 0) return false;
  const rlim_t value = std::min<rlim_t>(limit.value, current.rlim_max);
  // The spare second makes the signal SIGXCPU, which says why the process ended.
  const bool has_spare = limit.resource == RLIMIT_CPU && value < current.rlim_max;
  const rlimit lowered{value, has_spare ? value + 1 : value};
  return ::setrlimit(limit.resource, &lowered) == 0;
}

void reset_signals() {
  for (int signal = 1; signal < NSIG; ++signal) std::signal(signal, SIG_DFL);
  sigset_t none;
  ::sigemptyset(&none);
  ::sigprocmask(SIG_SETMASK, &none, nullptr);
}

[[noreturn]] void become_program(Preparation& prepared) {
  const Command& command = prepared.command;
  entrust_group(::getpid());  // The death signal reaches only the child, and not what it starts.
  // The parent may have died before the death signal was asked for.
  const bool is_ready = ::setsid() >= 0 && ::prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && ::getppid() == prepared.parent &&
                        (command.working_dir.empty() || ::chdir(command.working_dir.c_str()) == 0) &&
                        place_descriptors(prepared.descriptors) && apply_limit({RLIMIT_CORE, 0}) &&
                        std::all_of(command.limits.begin(), command.limits.end(), apply_limit);
  if (is_ready) {
    if (command.has_fixed_addresses) ::personality(ADDR_NO_RANDOMIZE);  // Containers may refuse; it runs all the same.
    reset_signals();
    if (!command.last_step || command.last_step()) {
      ::execve(prepared.program.c_str(), prepared.arguments.data(), prepared.environment.data());
    }
  }
  prepared.failure = errno;
  ::_exit(127);
}

/// `fork` would copy the page tables of the simulated memory of every running check.
[[gnu::noinline]] pid_t start(Preparation& prepared) {
  const pid_t id = ::vfork();             // NOLINT(clang-analyzer-security.insecureAPI.vfork)
  if (id == 0) become_program(prepared);  // NOLINT(clang-analyzer-unix.Vfork)
  if (id < 0) prepared.failure = errno;
  return id;
}

void reap(pid_t id) {
  take_back_group(id);
  while (::waitpid(id, nullptr, 0) < 0 && errno == EINTR) {
  }
}

/// Leaves the child a zombie, so that its id names no other group until we have killed ours.
std::optional<ExitStatus> peek_at_status(pid_t id, int options) {
  siginfo_t info{};
  while (::waitid(P_PID, static_cast<id_t>(id), &info, WEXITED | WNOWAIT | options) != 0) {
    if (errno != EINTR) throw ToolError(fmt::format("cannot wait for a child process: {}", std::strerror(errno)));
  }
  if (info.si_pid == 0) return std::nullopt;
  if (info.si_code == CLD_EXITED) return ExitStatus{.code = info.si_status};
  return ExitStatus{.code = 128 + info.si_status, .signal = info.si_status};
}

}  // namespace

ChildProcess::ChildProcess(const Command& command) {
  Preparation prepared{.command = command,
                       .program = find_program(command.arguments.at(0)),
                       .environment = merged_environment(command),
                       .descriptors = command.inherited};
  for (const std::string& argument : command.arguments) {
    prepared.arguments.push_back(const_cast<char*>(argument.c_str()));
  }
  prepared.arguments.push_back(nullptr);
  prepared.descriptors.push_back({command.standard_input, STDIN_FILENO});
  prepared.descriptors.push_back({command.standard_output, STDOUT_FILENO});
  prepared.descriptors.push_back({command.standard_error, STDERR_FILENO});

  // None of our signal handlers may run in the child while it shares our memory.
  sigset_t all;
  sigset_t before;
  ::sigfillset(&all);
  ::pthread_sigmask(SIG_SETMASK, &all, &before);
  id_ = start(prepared);
  ::pthread_sigmask(SIG_SETMASK, &before, nullptr);

  if (prepared.failure == 0) return;
  if (id_ > 0) reap(id_);
  throw ToolError(fmt::format("cannot start {}: {}", prepared.program, std::strerror(prepared.failure)));
}

ChildProcess::~ChildProcess() {
  kill();
  reap(id_);
}

std::optional<ExitStatus> ChildProcess::try_wait() const {
  return peek_at_status(id_, WNOHANG);
}

ExitStatus ChildProcess::wait() const {
  return peek_at_status(id_, 0).value();
}

void ChildProcess::kill() const {
  ::kill(-id_, SIGKILL);
}

Pipe::Pipe() {
  int ends[2];
  if (::pipe2(ends, O_CLOEXEC) != 0) throw ToolError(fmt::format("cannot make a pipe: {}", std::strerror(errno)));
  read_end = FileDescriptor(ends[0]);
  write_end = FileDescriptor(ends[1]);
}

}  // namespace memlings
