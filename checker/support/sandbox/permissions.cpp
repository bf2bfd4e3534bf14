// Confines a command by running it as a user of its own, which needs only root and seccomp.
#include "support/sandbox/permissions.hpp"

#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>

#include "support/errors.hpp"
#include "support/sandbox/stranger.hpp"

namespace memlings::sandbox {
namespace {

namespace fs = std::filesystem;

/// Mapped before any worker starts, so that all of them count together.
void* const shared_count = ::mmap(nullptr, sizeof(unsigned), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

/// Each command gets another user, so that none can read what an earlier one has left in /tmp.
uid_t fresh_user() {
  // systemd keeps these ids for users without an account, and a container's 16 bits hold them.
  constexpr uid_t first = 61184;
  constexpr uid_t last = 65519;
  if (shared_count == MAP_FAILED) throw ToolError("there is no memory to count users in");
  return first + std::atomic_ref(*static_cast<unsigned*>(shared_count))++ % (last - first + 1);
}

/// A folder on the way to something readable, or else a file or folder that can be closed as a whole.
struct Door {
  fs::path path;
  bool is_on_the_way = false;
};

void find_doors(const fs::path& path, const Paths& readable, std::vector<Door>& doors) {
  if (fs::is_symlink(path) || lies_within(path, readable)) return;
  const bool is_on_the_way =
      fs::is_directory(path) && std::any_of(readable.begin(), readable.end(), [&](auto& it) {
        // As it really lies, or as it is spelled: a link on the way may lead out of the folder.
        return fs::exists(it) && (lies_within(it, {path}) || it.string().starts_with((path / "").string()));
      });
  doors.push_back({path, is_on_the_way});
  if (!is_on_the_way) return;
  for (const fs::path& entry : fs::directory_iterator(path)) find_doors(entry, readable, doors);
}

bool may(int what, const fs::path& path) {
  return ::access(path.c_str(), what) == 0;
}

bool is_open(const Door& door) {
  if (may(W_OK, door.path) || (!door.is_on_the_way && (may(R_OK, door.path) || may(X_OK, door.path)))) return true;
  // Whoever may write to a folder can replace its entries, unless it is sticky as /tmp is.
  for (fs::path above = door.path; above.has_relative_path();) {
    above = above.parent_path();
    if (may(W_OK | X_OK, above) && (fs::status(above).permissions() & fs::perms::sticky_bit) == fs::perms::none) {
      return true;
    }
  }
  return false;
}

}  // namespace

void close_to_strangers(const fs::path& dir, const Paths& readable) {
  std::vector<Door> doors;
  find_doors(fs::canonical(dir), readable, doors);
  for (const Door& door : doors) {
    const fs::perms now = fs::status(door.path).permissions();
    const fs::perms passage = door.is_on_the_way ? fs::perms::group_exec | fs::perms::others_exec : fs::perms::none;
    const fs::perms wanted = (now & fs::perms::owner_all) | passage;
    if (wanted != now) fs::permissions(door.path, wanted);  // A change makes a container copy the file.
  }
}

void require_closed(const Paths& secrets, const Paths& readable) {
  std::vector<Door> doors;
  for (const fs::path& secret : secrets) find_doors(fs::weakly_canonical(fs::absolute(secret)), readable, doors);
  run_as(fresh_user(), [&] {
    const auto open = std::find_if(doors.begin(), doors.end(), is_open);
    if (open == doors.end()) return;
    throw UsageError(
        fmt::format("{} is open to other users, and here only file permissions keep submitted code away from it",
                    open->path.string()));
  });
}

void ConfinedCommand::use_permissions(const Confinement& confinement) {
  const uid_t user = fresh_user();
  hand_over(user, confinement, command_.working_dir);
  command_.last_step = [this, user] {
    ::umask(S_IRWXG | S_IRWXO);
    return drop_privileges(user) && enter_filter();
  };
}

}  // namespace memlings::sandbox
