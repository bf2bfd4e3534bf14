#pragma once
#include "judge/exercise_program.hpp"
#include "judge/judge.hpp"

namespace memlings {

/// The files of a whole program. Headers and repeats, which come with `memlings run *`, are left out.
/// Throws `UsageError` for a file that is no source, and if none is left.
std::vector<Unit> units_of(const Toolchain& toolchain, const RunRequest& request);

/// Side by side; but not for a submission, whose machine may have room for only one compiler.
std::vector<Object> compile_all(const Toolchain& toolchain, const std::vector<Unit>& units);

/// The mistakes of all files, each once, or else the first reason why one was not compiled.
std::optional<Refusal> joint_refusal(const std::vector<Object>& objects);

/// As `Executable` takes them.
std::vector<const Object*> addresses_of(const std::vector<Object>& objects);
Snapshot sources_in(const std::vector<Unit>& units);

FileStamps dependencies_of(const std::vector<Object>& objects);

}  // namespace memlings
