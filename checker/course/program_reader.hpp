#pragma once
#include <filesystem>
#include <string>
#include <vector>

#include "course/exercise.hpp"

namespace memlings {

class TomlTable;

/// The keys that an `[[exercise]]` has only if it is a program.
std::vector<std::string> program_keys();

/// Throws `UsageError` with the line of a mistake.
Program read_program(const TomlTable& exercise, const std::filesystem::path& folder);

/// The public cases, and then those of `Exercise::hidden_cases`. Throws `UsageError` with the line of a mistake.
std::vector<ProgramCase> program_cases(const Exercise& exercise);

}  // namespace memlings
