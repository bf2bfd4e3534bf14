// What `Mechanism::permissions` rests on: it hides nothing by itself, so the secrets must be closed to other users.
#pragma once
#include "support/sandbox/confinement.hpp"

namespace memlings::sandbox {

/// Closes all under `dir` to other users, but for what is `readable` and the way there. Follows no link.
void close_to_strangers(const std::filesystem::path& dir, const Paths& readable);

/// Throws `UsageError` if another user could read, change or replace any of `secrets`, or anything under one that is
/// not `readable`.
void require_closed(const Paths& secrets, const Paths& readable);

}  // namespace memlings::sandbox
