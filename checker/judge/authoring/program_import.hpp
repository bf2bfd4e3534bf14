/// @file
/// Makes an exercise of a working program. The sources are read for their shape, and a Makefile for its words alone.
#pragma once
#include <filesystem>
#include <string>
#include <vector>

#include "course/scaffold.hpp"

namespace memlings {

struct ImportRequest {
  std::filesystem::path folder;
  std::vector<std::string> submit;  ///< Empty for the files that hold kernels.
  std::vector<std::string> cases;   ///< The arguments of each, with spaces between. Empty for a guess.
  std::vector<std::string> outputs;
  std::vector<std::string> ignored;
};

struct ImportedProgram {
  NewProgram exercise;
  std::vector<std::string> remarks;  ///< What was taken and what was left, for the author to check.
};

/// Runs nothing, and changes nothing. Throws `UsageError` if the folder holds no one program.
ImportedProgram import_program(const ImportRequest& request);

}  // namespace memlings
