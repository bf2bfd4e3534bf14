#include "compile/compiler_facts.hpp"

#include <fmt/core.h>

#include "compile/nvcc_plan.hpp"
#include "compile/refusal.hpp"
#include "compile/text_scan.hpp"
#include "support/capture.hpp"
#include "support/errors.hpp"

namespace memlings {
namespace {

namespace fs = std::filesystem;

Capture ask(std::vector<std::string> arguments) {
  const ScratchDir scratch;
  // Folders that the user has added hold the user's code.
  Capture answer = capture({.arguments = std::move(arguments),
                            .environment = {"LC_ALL=C", "TMPDIR=" + scratch.path().string(), "CPATH",
                                            "CPLUS_INCLUDE_PATH", "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"}},
                           {.needs_room_in = scratch.path()});
  // The answers are kept, so a passing trouble must not be taken for one.
  if (answer.ending == Capture::Ending::disk_full) throw ToolError(disk_full_reason);
  return answer;
}

void learn_about_host_compiler(const Installation& installation, CompilerFacts& facts) {
  const Capture answer = ask({installation.host_compiler, "-x", "c++", "-E", "-v", "/dev/null"});
  if (!answer.succeeded()) {
    throw ToolError(
        fmt::format("the host compiler {} does not work; run `memlings doctor`", installation.host_compiler.string()));
  }
  constexpr std::string_view own_name = "COLLECT_GCC=";
  facts.real_host_compiler = installation.host_compiler;
  bool is_in_list = false;
  for (const std::string_view line : lines_of(answer.output)) {
    if (is_in_list && line.starts_with(" /")) facts.system_include_dirs.emplace_back(line.substr(1));
    if (!line.starts_with(' ')) is_in_list = line.ends_with("search starts here:");
    if (line.starts_with(own_name) && contains(line, "=/")) facts.real_host_compiler = line.substr(own_name.size());
    if (contains(line, "/cc1plus -E ")) facts.stages.emplace_back(trimmed(line.substr(0, line.find(" -E "))));
  }
}

/// An nvcc that fails here is left to fail on the user's file, where its words are explained.
void learn_about_nvcc(const Installation& installation, CompilerFacts& facts) {
  const Capture answer =
      ask({installation.nvcc, "-ccbin", installation.host_compiler, "--dryrun", "-c", "-x", "cu", "/dev/null"});
  const NvccPlan plan = read_nvcc_plan(answer.output);
  const auto here = plan.variables.find("_HERE_");
  const fs::path dir = here != plan.variables.end() ? fs::path(here->second) : installation.nvcc.parent_path();
  facts.real_nvcc = dir / "nvcc";
  for (const char* stage : {"nvcc.profile", "cudafe++", "../nvvm/bin/cicc"}) facts.stages.push_back(dir / stage);
}

std::string find_fast_linker(const Installation& installation) {
  for (const char* flag : {"-fuse-ld=gold", "-fuse-ld=lld"}) {
    if (ask({installation.host_compiler, flag, "-Wl,--version"}).succeeded()) return flag;
  }
  return {};
}

}  // namespace

CompilerFacts ask_compilers(const Installation& installation) {
  CompilerFacts facts{.system_include_dirs = {installation.cuda_include_dir}};
  learn_about_host_compiler(installation, facts);
  learn_about_nvcc(installation, facts);
  facts.fast_linker_flag = find_fast_linker(installation);
  return facts;
}

}  // namespace memlings
