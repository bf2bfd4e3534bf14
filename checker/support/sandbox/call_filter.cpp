#include "support/sandbox/call_filter.hpp"

#include <fcntl.h>
#include <linux/audit.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#include <cerrno>

#include "support/errors.hpp"

namespace memlings::sandbox {
namespace {

#if defined(__x86_64__)
constexpr unsigned architecture = AUDIT_ARCH_X86_64;
#elif defined(__aarch64__)
constexpr unsigned architecture = AUDIT_ARCH_AARCH64;
#else
constexpr unsigned architecture = 0;
#endif

constexpr unsigned allow = SECCOMP_RET_ALLOW;
constexpr unsigned deny = SECCOMP_RET_ERRNO | EPERM;
constexpr unsigned trap = SECCOMP_RET_TRAP;
/// The C library then falls back on older calls, whose arguments a filter can see: `clone` for `clone3`.
constexpr unsigned unknown = SECCOMP_RET_ERRNO | ENOSYS;
constexpr unsigned all_bits = ~0U;

// Missing on purpose: what Landlock does not govern (chmod, chown, utimes, xattr, truncate), what makes links and
// folders, what opens new files to other users (umask), what leaves the process group, and what holds memory outside
// the process (memfd, System V, io_uring).
// clang-format off
constexpr long harmless_calls[] = {
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_lseek, SYS_close, SYS_dup, SYS_dup3,
    SYS_pipe2, SYS_ppoll, SYS_pselect6, SYS_fstat, SYS_newfstatat, SYS_faccessat, SYS_readlinkat, SYS_getdents64,
    SYS_getcwd, SYS_chdir, SYS_unlinkat, SYS_ftruncate,
    SYS_brk, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_mlock, SYS_munlock,
    SYS_futex, SYS_set_tid_address, SYS_set_robust_list, SYS_sched_yield, SYS_sched_getaffinity,
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigsuspend, SYS_sigaltstack, SYS_restart_syscall,
    SYS_clock_gettime, SYS_clock_getres, SYS_clock_nanosleep, SYS_nanosleep, SYS_gettimeofday, SYS_times,
    SYS_getpid, SYS_gettid, SYS_getppid, SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid, SYS_getrlimit,
    SYS_getrusage, SYS_uname, SYS_sysinfo, SYS_execve, SYS_wait4, SYS_waitid, SYS_exit, SYS_exit_group,
#ifdef SYS_getrandom
    SYS_getrandom,
#endif
#ifdef SYS_rseq
    SYS_rseq,
#endif
#ifdef __x86_64__
    SYS_arch_prctl, SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_unlink, SYS_rename, SYS_creat, SYS_dup2,
    SYS_pipe, SYS_poll, SYS_select, SYS_pause, SYS_time, SYS_getpgrp,
#else
    SYS_renameat, SYS_getpgid,
#endif
};

constexpr long hostile_calls[] = {
    SYS_socket, SYS_tkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo, SYS_ptrace, SYS_process_vm_readv,
    SYS_process_vm_writev,
};
// clang-format on

sock_filter load(std::size_t offset) {
  return BPF_STMT(BPF_LD | BPF_W | BPF_ABS, static_cast<unsigned>(offset));
}

sock_filter end_with(unsigned verdict) {
  return BPF_STMT(BPF_RET | BPF_K, verdict);
}

sock_filter skip_unless_equal(unsigned value, unsigned char skipped = 1) {
  return BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, 0, skipped);
}

sock_filter skip_unless_above(unsigned value) {
  return BPF_JUMP(BPF_JMP | BPF_JGT | BPF_K, value, 0, 1);
}

sock_filter load_argument(unsigned argument) {
  return load(offsetof(seccomp_data, args) + argument * sizeof(__u64));
}

}  // namespace

CallFilter::CallFilter(Occupant occupant) {
  if (architecture == 0) throw ToolError("there is no system call filter for this processor");
  // Calls have other numbers in a processor's 32-bit mode.
  instructions_ = {load(offsetof(seccomp_data, arch)), BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, architecture, 1, 0),
                   end_with(SECCOMP_RET_KILL), load(offsetof(seccomp_data, nr))};
  for (const long call : harmless_calls) decide(call, allow);
  restrict_opening();
  restrict_processes(occupant);
  // Shared anonymous memory counts against no limit.
  constexpr unsigned shared_anonymous = MAP_SHARED | MAP_ANONYMOUS;
  decide_by_argument(SYS_mmap, 3, shared_anonymous, skip_unless_equal(shared_anonymous), deny, allow);
  // The commands up to F_SETFL, and F_DUPFD_CLOEXEC. F_SETOWN would have the kernel signal another process.
  instructions_.insert(instructions_.end(),
                       {skip_unless_equal(SYS_fcntl, 6), load_argument(1), skip_unless_equal(F_DUPFD_CLOEXEC),
                        end_with(allow), skip_unless_above(F_SETFL), end_with(deny), end_with(allow)});
  decide(SYS_ioctl, SECCOMP_RET_ERRNO | ENOTTY);
  instructions_.push_back(end_with(unknown));
}

void CallFilter::restrict_opening() {
  // Before Linux 6.2, Landlock lets a file be emptied by opening it with O_TRUNC and not for writing.
  const auto restrict_flags = [&](unsigned call, unsigned argument) {
    instructions_.insert(instructions_.end(),
                         {skip_unless_equal(call, 7), load_argument(argument),
                          BPF_STMT(BPF_ALU | BPF_AND | BPF_K, O_TRUNC | O_ACCMODE), skip_unless_equal(O_TRUNC),
                          end_with(deny), skip_unless_equal(O_TRUNC | O_ACCMODE), end_with(deny), end_with(allow)});
  };
  restrict_flags(SYS_openat, 2);
#ifdef SYS_open
  restrict_flags(SYS_open, 1);
#endif
}

void CallFilter::restrict_processes(Occupant occupant) {
  decide_by_argument(SYS_prlimit64, 0, all_bits, skip_unless_equal(0), allow, deny);
  if (occupant == Occupant::compiler) {
    constexpr unsigned namespaces =
        CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWNET | CLONE_NEWIPC | CLONE_NEWUTS | CLONE_PARENT;
    decide_by_argument(SYS_clone, 0, namespaces, skip_unless_equal(0), allow, deny);
#ifdef SYS_vfork
    decide(SYS_vfork, allow);
    decide(SYS_fork, allow);
#endif
    return;
  }
  // `system("pause")` is a habit and no attack, so the kind of clone that it makes merely fails.
  instructions_.insert(
      instructions_.end(),
      {skip_unless_equal(SYS_clone, 6), load_argument(0), BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, CLONE_THREAD, 0, 1),
       end_with(allow), BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, CLONE_VFORK, 0, 1), end_with(deny), end_with(trap)});
#ifdef SYS_vfork
  decide(SYS_vfork, trap);
  decide(SYS_fork, trap);
#endif
  for (const long call : hostile_calls) decide(call, trap);
  for (const long call : {SYS_kill, SYS_tgkill}) {
    decide_by_argument(call, 0, all_bits, skip_unless_equal(1), allow, trap);
    own_process_tests_.push_back(instructions_.size() - 3);
  }
}

void CallFilter::decide(long call, unsigned verdict) {
  instructions_.insert(instructions_.end(), {skip_unless_equal(static_cast<unsigned>(call)), end_with(verdict)});
}

void CallFilter::decide_by_argument(long call, unsigned argument, unsigned mask, sock_filter test, unsigned verdict,
                                    unsigned otherwise) {
  instructions_.insert(instructions_.end(),
                       {skip_unless_equal(static_cast<unsigned>(call), 5), load_argument(argument),
                        BPF_STMT(BPF_ALU | BPF_AND | BPF_K, mask), test, end_with(verdict), end_with(otherwise)});
}

void CallFilter::set_own_process(unsigned id) {
  for (const std::size_t index : own_process_tests_) instructions_[index].k = id;
}

}  // namespace memlings::sandbox
