#pragma once
#include <sys/types.h>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "support/files.hpp"

namespace memlings {

/// One of our descriptors, and the number under which the child finds it.
struct InheritedDescriptor {
  int ours = -1;
  int childs = -1;
};

/// A limit for `setrlimit`. One above our own hard limit is lowered to that.
struct ResourceLimit {
  int resource = 0;  ///< `RLIMIT_DATA` and the like.
  std::uint64_t value = 0;
};

/// A program and the surroundings to start it in. No shell sees any of it.
struct Command {
  std::vector<std::string> arguments;    ///< The first is the program; a bare name is looked up in our `PATH`.
  std::vector<std::string> environment;  ///< "NAME=value" is added to ours or replaces it; a bare "NAME" removes it.
  std::filesystem::path working_dir;     ///< Empty for ours.
  int standard_input = -1;               ///< Our descriptors; -1 stands for /dev/null.
  int standard_output = -1;
  int standard_error = -1;
  std::vector<InheritedDescriptor> inherited;
  std::vector<ResourceLimit> limits;  ///< Core dumps are always off.
  bool has_fixed_addresses = false;   ///< Turns address randomisation off, where the system allows that.
  bool inherits_environment = true;
  /// Runs in the child just before the program, and may only make system calls. False, with `errno`, stops the start.
  std::function<bool()> last_step;
};

struct ExitStatus {
  int code = 0;    ///< 128 plus the signal if one ended it.
  int signal = 0;  ///< 0 if it exited.
};

/// Owns a child and all that it starts. The child leads a session and a process group of its own, so Ctrl-C does not
/// reach it, yet it can read a terminal that it is given. It is killed if the thread that started it ends.
/// Any number of threads may start children at once.
class ChildProcess {
 public:
  /// Throws `ToolError` with the cause if the program cannot be started.
  explicit ChildProcess(const Command& command);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  /// Kills the whole group.
  ~ChildProcess();

  pid_t id() const { return id_; }
  /// How it ended, or nothing while it runs.
  std::optional<ExitStatus> try_wait() const;
  ExitStatus wait() const;
  /// Kills the whole group.
  void kill() const;

 private:
  pid_t id_ = -1;
};

/// Both ends are closed in children, unless a `Command` names them.
struct Pipe {
  Pipe();
  FileDescriptor read_end;
  FileDescriptor write_end;
};

}  // namespace memlings
