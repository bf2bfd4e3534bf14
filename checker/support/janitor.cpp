#include "support/janitor.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <csignal>
#include <set>
#include <utility>

#include "support/files.hpp"
#include "support/temporary_paths.hpp"

namespace memlings {
namespace {

/// Our end of the socket to the janitor. A process has one, and each message is one packet, so threads need no lock.
int line_to_janitor = -1;

/// A message is this, followed by the path if there is no group.
struct Heading {
  pid_t group = 0;
  int is_entrusted = 0;
};

struct Duties {
  std::set<pid_t> groups;
  std::set<std::string> paths;
};

void tell(Heading heading, std::string_view path = {}) {
  if (line_to_janitor < 0) return;
  std::array parts{iovec{&heading, sizeof heading}, iovec{const_cast<char*>(path.data()), path.size()}};
  const msghdr message{.msg_iov = parts.data(), .msg_iovlen = parts.size()};
  while (::sendmsg(line_to_janitor, &message, MSG_NOSIGNAL) < 0 && errno == EINTR) {
  }
}

Duties listen_to_the_end(int line) {
  Duties duties;
  while (true) {
    Heading heading;
    std::array<char, PATH_MAX> path;
    std::array parts{iovec{&heading, sizeof heading}, iovec{path.data(), path.size()}};
    msghdr message{.msg_iov = parts.data(), .msg_iovlen = parts.size()};
    const ssize_t size = ::recvmsg(line, &message, 0);
    if (size < 0 && errno == EINTR) continue;
    if (size <= 0) return duties;
    const auto note = [&](auto& set, const auto& item) {
      set.erase(item);
      if (heading.is_entrusted != 0) set.insert(item);
    };
    if (heading.group > 0) {
      note(duties.groups, heading.group);
    } else if ((message.msg_flags & MSG_TRUNC) == 0) {
      note(duties.paths, std::string(path.data(), static_cast<std::size_t>(size) - sizeof heading));
    }
  }
}

/// It keeps the standard descriptors, so whoever reads the checker's output to its end finds everything tidy.
[[noreturn]] void serve(int line) noexcept {
  // What is aimed at the checker's group, terminal or name must miss it.
  sigset_t all;
  ::sigfillset(&all);
  ::sigprocmask(SIG_SETMASK, &all, nullptr);
  ::setsid();
  ::prctl(PR_SET_NAME, "janitor");
  ::shutdown(line, SHUT_WR);  // Says that it is ready.

  remove_abandoned_folders(plain_temporary_dir());
  const Duties duties = listen_to_the_end(line);
  for (const pid_t group : duties.groups) ::kill(-group, SIGKILL);
  for (const std::string& path : duties.paths) {
    // A compiler may make one more file while it dies.
    for (int tries = 0; !remove_tree(path) && tries < 20; ++tries) ::usleep(20'000);
  }
  ::_exit(0);
}

}  // namespace

Janitor::Janitor() {
  line_to_janitor = -1;  // In a copy of a process, that is the original's.
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0) return;
  FileDescriptor ours(ends[0]);
  FileDescriptor theirs(ends[1]);
  id_ = ::fork();
  if (id_ < 0) return;
  if (id_ == 0) {
    ours.close();
    serve(theirs.get());
  }
  theirs.close();
  char nothing = 0;
  while (::recv(ours.get(), &nothing, 1, 0) < 0 && errno == EINTR) {
  }
  // It must not take the place of a standard descriptor that was closed.
  line_to_janitor = ::fcntl(ours.get(), F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
}

Janitor::~Janitor() {
  if (id_ < 0) return;
  ::close(std::exchange(line_to_janitor, -1));
  while (::waitpid(id_, nullptr, 0) < 0 && errno == EINTR) {
  }
}

void entrust_group(pid_t group) {
  tell({.group = group, .is_entrusted = 1});
}

void take_back_group(pid_t group) {
  tell({.group = group});
}

void entrust_path(const std::filesystem::path& path) {
  tell({.is_entrusted = 1}, path.native());
}

void take_back_path(const std::filesystem::path& path) {
  tell({}, path.native());
}

}  // namespace memlings
