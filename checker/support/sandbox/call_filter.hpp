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
class CallFilter {
 public:
  /// Throws `ToolError` on a processor other than x86-64 and 64-bit Arm.
  explicit CallFilter(Occupant occupant);

  /// Names the only process that may be signalled. It allocates nothing, so a child may call it before `execve`.
  void set_own_process(unsigned id);
  std::vector<sock_filter>& instructions() { return instructions_; }

 private:
  /// Ends `call` with `verdict` if `test` holds for the low half of an argument under `mask`, and else with
  /// `otherwise`.
  void decide_by_argument(long call, unsigned argument, unsigned mask, sock_filter test, unsigned verdict,
                          unsigned otherwise);
  void decide(long call, unsigned verdict);
  void restrict_opening();
  void restrict_processes(Occupant occupant);

  std::vector<sock_filter> instructions_;
  std::vector<std::size_t> own_process_tests_;
};

}  // namespace memlings::sandbox
