#include "support/temporary_paths.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <random>

namespace memlings {
namespace {

namespace fs = std::filesystem;

/// A folder's lock cannot be seen from the other machines of a cluster, so each keeps to its own folders.
std::string prefix_of_this_machine() {
  utsname machine{};
  ::uname(&machine);
  return fmt::format("memlings-{:08x}-", static_cast<std::uint32_t>(std::hash<std::string_view>()(machine.nodename)));
}

void for_each_entry(const fs::path& folder, const auto& visit) {
  std::error_code failure;
  for (fs::directory_iterator entry(folder, failure); !failure && entry != fs::directory_iterator();
       entry.increment(failure)) {
    visit(entry->path());
  }
}

/// A program may have left a folder that its own user cannot enter.
void open_up(const fs::path& path) {
  std::error_code ignored;
  if (!fs::is_directory(fs::symlink_status(path, ignored))) return;
  fs::permissions(path, fs::perms::owner_all, fs::perm_options::add, ignored);
  for_each_entry(path, open_up);
}

}  // namespace

std::string fresh_temporary_name() {
  std::random_device random;
  return fmt::format("{}{:08x}{:08x}", prefix_of_this_machine(), random(), random());
}

FileDescriptor lock_folder(const fs::path& folder) {
  FileDescriptor claim(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
  if (!claim.is_open()) return claim;
  const bool is_taken = ::flock(claim.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  if (is_taken || ::access(folder.c_str(), F_OK) != 0) claim.close();
  return claim;
}

void remove_abandoned_folders(const fs::path& parent) {
  const std::string prefix = prefix_of_this_machine();
  for_each_entry(parent, [&](const fs::path& folder) {
    if (!folder.filename().native().starts_with(prefix)) return;
    const FileDescriptor claim = lock_folder(folder);
    struct stat status {};
    // Where locks do not work, a folder in use could be claimed as well.
    if (::flock(claim.get(), LOCK_EX | LOCK_NB) != 0 || ::fstat(claim.get(), &status) != 0) return;
    if (status.st_uid == ::geteuid()) remove_tree(folder);
  });
}

bool remove_tree(const fs::path& path) {
  std::error_code failure;
  fs::remove_all(path, failure);
  if (failure == std::errc::permission_denied) {
    open_up(path);
    fs::remove_all(path, failure);
  }
  return !fs::exists(fs::symlink_status(path, failure));
}

}  // namespace memlings
