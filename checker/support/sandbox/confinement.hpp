#pragma once
#include <filesystem>
#include <string>
#include <vector>

#include "support/child_process.hpp"
#include "support/sandbox/call_filter.hpp"
#include "support/sandbox/sandbox.hpp"

namespace memlings::sandbox {

using Paths = std::vector<std::filesystem::path>;

/// What a command may reach. It may also write to its working folder, and to nothing else.
struct Confinement {
  Mechanism mechanism = Mechanism::none;
  Occupant occupant = Occupant::program;
  Paths readable;  ///< Absolute. Those that do not exist are left out.
  Paths lent;      ///< Our own files that it needs, and their folders, to be opened to the user that it runs as.
};

/// What a dynamically linked program needs, if it was built by a compiler that is installed under one of `prefixes`.
Paths library_paths(const Paths& prefixes);
/// What compilers that are installed under `prefixes` need. Never `share`, where an installed course lies.
Paths compiler_paths(const Paths& prefixes);

/// Whether `path` is one of `dirs` or lies under one, once links are followed.
bool lies_within(const std::filesystem::path& path, const Paths& dirs);

/// A command, changed so that it starts confined and with no variable of ours. Keep it until its process has ended.
class ConfinedCommand {
 public:
  /// `command` needs a working folder, and its program must be readable. Throws `ToolError`.
  ConfinedCommand(Command command, const Confinement& confinement);
  ConfinedCommand(const ConfinedCommand&) = delete;
  ConfinedCommand& operator=(const ConfinedCommand&) = delete;

  const Command& command() const { return command_; }
  /// The program's own process. `child` may be one that only waits for it.
  pid_t program_id(const ChildProcess& child);
  /// How the program ended, given how the child did. Throws `ToolError` if the sandbox never let it start.
  ExitStatus program_status(ExitStatus childs, std::string_view error_output);

 private:
  void use_bubblewrap(const Confinement& confinement);
  void use_landlock(const Confinement& confinement);
  void use_permissions(const Confinement& confinement);
  /// For the child, once it has dropped its privileges. False leaves `errno` set.
  bool enter_filter();
  /// The number that bubblewrap has reported under `key` so far.
  std::optional<int> reported(std::string_view key);

  Command command_;
  CallFilter filter_;
  FileDescriptor rules_;        ///< The filter for bubblewrap, or the rule set for Landlock.
  std::optional<Pipe> status_;  ///< From bubblewrap.
  std::string status_text_;
};

}  // namespace memlings::sandbox
