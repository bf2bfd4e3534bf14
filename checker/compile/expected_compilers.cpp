#include "compile/expected_compilers.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "support/capture.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace memlings {
namespace {

namespace fs = std::filesystem;

// The build defines both macros.
constexpr char expected_nvcc[] = "nvcc " MEMLINGS_NVCC_RELEASE;
constexpr char expected_host_compiler[] = "g++ " MEMLINGS_GCC_MAJOR;

/// What follows `label` in `text`, up to a comma or the end of its line.
std::string value_after(std::string_view label, std::string_view text) {
  const std::size_t start = text.find(label);
  if (start == not_found) return {};
  text.remove_prefix(start + label.size());
  return std::string(text.substr(0, text.find_first_of(",\n")));
}

std::string identify_nvcc(const fs::path& program) {
  const std::string release = value_after(", release ", capture({.arguments = {program, "--version"}}).output);
  return release.empty() ? "" : "nvcc " + release;
}

std::string identify_host_compiler(const fs::path& program) {
  const std::string macros = capture({.arguments = {program, "-dM", "-E", "-x", "c++", "/dev/null"}}).output;
  if (contains(macros, "#define __clang__ ")) return "Clang";
  const std::string major = value_after("#define __GNUC__ ", macros);
  return major.empty() ? "" : "g++ " + major;
}

void require_identity(const fs::path& program, std::string_view expected, std::string (*identify)(const fs::path&)) {
  std::string change = "is gone";
  if (::access(program.c_str(), X_OK) == 0) {
    const std::string found = identify(program);
    if (found == expected) return;
    change = found.empty() ? "no longer works" : fmt::format("is {} now", found);
  }
  throw ToolError(
      fmt::format("this memlings was built with {}, and {} {}. This is no fault of your code.\nRestore that compiler, "
                  "or build again: run ./memlings in a checkout, or else repeat the steps from `meson setup` in a new "
                  "build folder.",
                  expected, program.string(), change));
}

}  // namespace

std::string expected_compilers() {
  return fmt::format("{} and {}", expected_nvcc, expected_host_compiler);
}

void require_expected_nvcc(const fs::path& nvcc) {
  require_identity(nvcc, expected_nvcc, identify_nvcc);
}

void require_expected_host_compiler(const fs::path& compiler) {
  require_identity(compiler, expected_host_compiler, identify_host_compiler);
}

}  // namespace memlings
