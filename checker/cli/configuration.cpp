#include "cli/configuration.hpp"

#include <unistd.h>

#include "course/installed.hpp"
#include "model/installation.hpp"
#include "support/environment.hpp"

namespace memlings {
namespace {

namespace fs = std::filesystem;

fs::path path_from(const char* variable) {
  const std::string value = environment_value(variable);
  return value.empty() ? fs::path() : fs::absolute(value);
}

bool can_be_written(fs::path folder) {
  while (::access(folder.c_str(), F_OK) != 0 && folder.has_relative_path()) folder = folder.parent_path();
  return ::access(folder.c_str(), W_OK | X_OK) == 0;
}

fs::path cache_dir(const fs::path& home) {
  if (fs::path chosen = path_from("MEMLINGS_CACHE"); !chosen.empty()) return chosen;
  fs::path users = path_from("XDG_CACHE_HOME");
  if (users.empty() && !path_from("HOME").empty()) users = path_from("HOME") / ".cache";
  if (!users.empty() && can_be_written(users / "memlings")) return users / "memlings";
  // Not the temporary folder, where another user could plant a program.
  const bool is_own = !is_installed(home) && can_be_written(home / ".memlings");
  return (is_own ? home : fs::current_path()) / ".memlings" / "cache";
}

fs::path from_executable(const char* path) {
  return (fs::read_symlink("/proc/self/exe").parent_path() / path).lexically_normal();
}

/// The first placement of which some part is there, so that `doctor` can name the parts that are not.
const Placement& own_placement() {
  const BuildConfiguration& built = build_configuration;
  for (const Placement* placement : {&built.in_build, &built.in_prefix, &built.in_configured_prefix}) {
    std::error_code unreadable;
    if (fs::exists(from_executable(placement->runtime_library), unreadable) ||
        is_installed(from_executable(placement->home))) {
      return *placement;
    }
  }
  return built.in_build;
}

}  // namespace

fs::path own_sources() {
  return from_executable(own_placement().home);
}

Installation locate_installation() {
  const BuildConfiguration& built = build_configuration;
  const Placement& placement = own_placement();
  fs::path home = path_from("MEMLINGS_HOME");
  if (home.empty()) home = from_executable(placement.home);
  std::error_code unreadable;
  if (fs::path real = fs::canonical(home, unreadable); !unreadable) home = real;
  return {.home = home,
          .runtime_library = from_executable(placement.runtime_library),
          .driver_library = from_executable(placement.driver_library),
          .nvcc = from_executable(built.nvcc),
          .host_compiler = from_executable(built.host_compiler),
          .cuda_include_dir = from_executable(built.cuda_include_dir),
          .doctest_include_dir = from_executable(built.doctest_include_dir),
          .cache_dir = cache_dir(home)};
}

}  // namespace memlings
