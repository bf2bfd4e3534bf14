#include "support/sandbox/call_filter.hpp"

#include <doctest/doctest.h>
#include <fcntl.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>

using namespace memlings::sandbox;

namespace {

constexpr int trapped = -1;
constexpr long own_id = -2;  ///< As a first argument, stands for the id of the process that calls.

/// The `errno` of one system call in a child behind the filter, or 0, or `trapped`.
int outcome(Occupant occupant, long call, std::array<long, 5> arguments = {}) {
  CallFilter filter(occupant);
  const pid_t child = ::fork();
  if (child == 0) {
    if (arguments[0] == own_id) arguments[0] = ::getpid();
    filter.set_own_process(::getpid());
    const sock_fprog program{static_cast<unsigned short>(filter.instructions().size()), filter.instructions().data()};
    ::prctl(PR_SET_DUMPABLE, 0, 0, 0, 0);
    ::signal(SIGSYS, SIG_DFL);
    ::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    ::prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program);
    const auto [first, second, third, fourth, fifth] = arguments;
    ::syscall(SYS_exit_group, ::syscall(call, first, second, third, fourth, fifth, 0L) == -1 ? errno : 0);
  }
  int status = 0;
  ::waitpid(child, &status, 0);
  return WIFSIGNALED(status) && WTERMSIG(status) == SIGSYS ? trapped : WEXITSTATUS(status);
}

}  // namespace

// Where a call would leave a trace, its arguments are wrong, and the kernel's complaint shows that it got through.
TEST_CASE("the filter tells calls apart by their arguments") {
  for (const Occupant occupant : {Occupant::compiler, Occupant::program}) {
    CHECK(outcome(occupant, SYS_getpid) == 0);
    CHECK(outcome(occupant, SYS_umask) == ENOSYS);
    CHECK(outcome(occupant, SYS_ioctl, {-1}) == ENOTTY);
    for (const long flags : {O_RDONLY, O_WRONLY | O_TRUNC, O_RDWR | O_TRUNC}) {
      CHECK(outcome(occupant, SYS_openat, {AT_FDCWD, 0, flags}) == EFAULT);
    }
    for (const long flags : {O_RDONLY | O_TRUNC, O_ACCMODE | O_TRUNC}) {
      CHECK(outcome(occupant, SYS_openat, {AT_FDCWD, 0, flags}) == EPERM);
    }
    CHECK(outcome(occupant, SYS_mmap, {0, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1}) == 0);
    CHECK(outcome(occupant, SYS_mmap, {0, 4096, PROT_READ, MAP_SHARED, -1}) == EBADF);
    CHECK(outcome(occupant, SYS_mmap, {0, 4096, PROT_READ, MAP_SHARED | MAP_ANONYMOUS, -1}) == EPERM);
    for (const long command : {F_DUPFD, F_SETFL, F_DUPFD_CLOEXEC}) {
      CHECK(outcome(occupant, SYS_fcntl, {-1, command}) == EBADF);
    }
    for (const long command : {F_SETOWN, F_SETPIPE_SZ}) CHECK(outcome(occupant, SYS_fcntl, {-1, command}) == EPERM);
    CHECK(outcome(occupant, SYS_prlimit64, {0, RLIMIT_CPU}) == 0);
    CHECK(outcome(occupant, SYS_prlimit64, {::getpid(), RLIMIT_CPU}) == EPERM);
  }
}

TEST_CASE("a program may signal only itself and start only threads; a compiler may start processes") {
  CHECK(outcome(Occupant::program, SYS_kill, {own_id, 0}) == 0);
  CHECK(outcome(Occupant::program, SYS_kill, {::getpid(), 0}) == trapped);
  CHECK(outcome(Occupant::program, SYS_socket) == trapped);
  // The kernel refuses CLONE_SIGHAND without CLONE_VM.
  CHECK(outcome(Occupant::program, SYS_clone, {CLONE_THREAD | CLONE_SIGHAND}) == EINVAL);
  CHECK(outcome(Occupant::program, SYS_clone, {CLONE_VFORK | CLONE_SIGHAND}) == EPERM);
  CHECK(outcome(Occupant::program, SYS_clone, {CLONE_SIGHAND}) == trapped);
  CHECK(outcome(Occupant::compiler, SYS_clone, {CLONE_SIGHAND}) == EINVAL);
  CHECK(outcome(Occupant::compiler, SYS_clone, {CLONE_SIGHAND | CLONE_NEWUSER}) == EPERM);
}
