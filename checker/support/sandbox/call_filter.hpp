#pragma once
#include <linux/filter.h>

#include <cstddef>
#include <vector>

namespace memlings::sandbox {

enum class Occupant {
  compiler,  ///< May start further processes.
  program,   ///< May start threads. Forking, opening a socket or reaching for another process raises `SIGSYS`.
};

/// A seccomp program that lets through a list of harmless system calls, and fails all others with `ENOSYS`.
/// libseccomp compiles it beforehand, since a child may make only system calls before `execve`.
class CallFilter {
 public:
  /// Throws `ToolError` on a processor other than x86-64 and 64-bit Arm.
  explicit CallFilter(Occupant occupant);

  /// Names the only process that may be signalled, which at first is process 1. It allocates nothing.
  void set_own_process(unsigned id);
  std::vector<sock_filter>& instructions() { return instructions_; }

 private:
  std::vector<sock_filter> instructions_;
  std::vector<std::size_t> own_process_tests_;
};

}  // namespace memlings::sandbox
