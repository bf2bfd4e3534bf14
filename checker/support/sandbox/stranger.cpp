#include "support/sandbox/stranger.hpp"

#include <fmt/core.h>
#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <future>

#include "support/errors.hpp"

namespace memlings::sandbox {
namespace {

namespace fs = std::filesystem;

using Capabilities = std::array<__user_cap_data_struct, _LINUX_CAPABILITY_U32S_3>;

bool has_roots_powers() {
  __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
  Capabilities held{};
  constexpr unsigned needed = CAP_TO_MASK(CAP_SETUID) | CAP_TO_MASK(CAP_SETGID) | CAP_TO_MASK(CAP_CHOWN) |
                              CAP_TO_MASK(CAP_DAC_OVERRIDE) | CAP_TO_MASK(CAP_FOWNER) | CAP_TO_MASK(CAP_KILL);
  return ::syscall(SYS_capget, &header, held.data()) == 0 && (held[0].effective & needed) == needed;
}

/// Changes the calling thread alone. The C library's `setuid` would change every thread that shares our memory.
bool become(uid_t user) {
  return ::syscall(SYS_setgroups, 0, nullptr) == 0 && ::syscall(SYS_setresgid, user, user, user) == 0 &&
         ::syscall(SYS_setresuid, user, user, user) == 0;
}

bool drop_capabilities() {
  __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
  const Capabilities none{};
  return ::syscall(SYS_capset, &header, none.data()) == 0;
}

void set_owner(const fs::path& path, uid_t owner, gid_t group) {
  if (::lchown(path.c_str(), owner, group) == 0) return;
  throw ToolError(fmt::format("cannot hand {} to the user {}: {}", path.string(), group, std::strerror(errno)));
}

/// Through the user's group, so that it stays ours and they cannot change it.
void lend(uid_t user, const fs::path& path) {
  set_owner(path, ::geteuid(), user);
  const fs::perms shared =
      fs::is_directory(path) ? fs::perms::group_exec : fs::perms::group_exec | fs::perms::group_read;
  fs::permissions(path, fs::perms::owner_all | shared);
}

}  // namespace

void run_as(uid_t user, const std::function<void()>& task) {
  if (!has_roots_powers()) throw ToolError("only root can run a command as another user");
  std::async(std::launch::async, [&] {
    if (!become(user) || !drop_capabilities()) {
      throw ToolError(fmt::format("cannot become the user {}: {}", user, std::strerror(errno)));
    }
    task();
  }).get();
}

void require_reach(uid_t user, const Paths& paths) {
  std::vector<std::pair<fs::path, int>> needs;
  for (const fs::path& path : paths) {
    std::error_code missing;
    if (fs::exists(path, missing)) needs.emplace_back(path, fs::is_directory(path, missing) ? X_OK : R_OK);
  }
  run_as(user, [&] {
    for (const auto& [path, need] : needs) {
      if (::access(path.c_str(), need) == 0) continue;
      throw ToolError(fmt::format("{} is needed, and lies where other users cannot reach it", path.string()));
    }
  });
}

void hand_over(uid_t user, const Confinement& confinement, const fs::path& scratch) {
  // Nothing changes hands until it is sure that the command can run as this user.
  Paths needed = confinement.readable;
  needed.push_back(scratch.parent_path());
  for (const fs::path& path : confinement.lent) needed.push_back(path.parent_path());
  std::erase_if(needed, [&](const fs::path& path) {
    return std::find(confinement.lent.begin(), confinement.lent.end(), path) != confinement.lent.end();
  });
  require_reach(user, needed);
  for (const fs::path& path : confinement.lent) lend(user, path);
  for (const fs::path& path : fs::directory_iterator(scratch)) {
    set_owner(path, user, user);
    fs::permissions(path, fs::perms::owner_all);
  }
  set_owner(scratch, user, user);
}

bool drop_privileges(std::optional<uid_t> user) {
  // Only root may do this, and only root needs to: it would get its capabilities back at `execve`.
  for (int capability = 0; ::prctl(PR_CAPBSET_DROP, capability) == 0; ++capability) {
  }
  // A change of user clears the signal that comes when the parent dies.
  return (!user || become(*user)) && drop_capabilities() && ::prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 &&
         ::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0;
}

}  // namespace memlings::sandbox
