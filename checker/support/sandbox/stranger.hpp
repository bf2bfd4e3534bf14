// A stranger is a user who owns nothing on this machine. Root runs confined commands as one.
#pragma once
#include <sys/types.h>

#include <functional>
#include <optional>

#include "support/sandbox/confinement.hpp"

namespace memlings::sandbox {

constexpr uid_t nobody = 65534;

/// Runs `task` on a thread that has become `user`, so that the kernel itself says what that user may do.
/// Throws `ToolError` unless we may become that user, and still stop their processes and remove their files.
void run_as(uid_t user, const std::function<void()>& task);

/// Throws `ToolError` if `user` cannot use one of the `paths` that exist: a toolchain in root's home, for one.
void require_reach(uid_t user, const Paths& paths);

/// Gives `scratch` to `user` and lends them the command's own files. Throws as the two above do, and keeps `scratch`.
void hand_over(uid_t user, const Confinement& confinement, const std::filesystem::path& scratch);

/// For the child: becomes `user` if there is one, and gives up every privilege for good. False leaves `errno` set.
bool drop_privileges(std::optional<uid_t> user);

}  // namespace memlings::sandbox
