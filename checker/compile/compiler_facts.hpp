#pragma once
#include <string>
#include <vector>

#include "model/installation.hpp"

namespace memlings {

/// What the compilers tell about themselves.
struct CompilerFacts {
  std::vector<std::string> system_include_dirs;
  std::string fast_linker_flag;  ///< Empty if only the default linker is there.
  /// The programs behind `Installation::nvcc` and `host_compiler`, which may be scripts that start them from elsewhere.
  std::string real_nvcc;
  std::string real_host_compiler;
  std::vector<std::string> stages;  ///< What those two start in turn, such as cicc and cc1plus.
};

void serialize(auto& visit, CompilerFacts& facts) {
  visit(facts.system_include_dirs, facts.fast_linker_flag, facts.real_nvcc, facts.real_host_compiler, facts.stages);
}

/// Throws `ToolError` if a compiler does not run.
CompilerFacts ask_compilers(const Installation& installation);

}  // namespace memlings
