/// @file
/// SIGKILL and crashes run no destructor, so a second process tidies up after this one.
#pragma once
#include <sys/types.h>

#include <filesystem>

namespace memlings {

/// Owns a process that waits for this one's end, however that comes. It then kills the process groups and removes the
/// paths that are still entrusted to it. Meanwhile it removes what earlier checkers abandoned.
///
/// Make one before any thread. Without one, or if it cannot start, the functions below do nothing.
class Janitor {
 public:
  Janitor();
  Janitor(const Janitor&) = delete;
  Janitor& operator=(const Janitor&) = delete;
  /// Waits until it has done its work.
  ~Janitor();

 private:
  pid_t id_ = -1;
};

/// These two only make a system call, so a child may use them before its `execve`.
void entrust_group(pid_t group);
void take_back_group(pid_t group);

/// Entrust a path before making it, so that there is no moment at which it would stay.
void entrust_path(const std::filesystem::path& path);
void take_back_path(const std::filesystem::path& path);

}  // namespace memlings
