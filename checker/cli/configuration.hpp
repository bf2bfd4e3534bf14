#pragma once
#include <filesystem>

namespace memlings {

struct Installation;

/// Where the executable's companions lie. A relative path starts at the executable's folder.
struct Placement {
  const char* home;
  const char* runtime_library;
  const char* driver_library;
};

/// What Meson found, in the one file that it generates.
struct BuildConfiguration {
  const char* version;
  Placement in_build;
  Placement in_prefix;             ///< Relative, so that an install can be moved.
  Placement in_configured_prefix;  ///< Absolute, for a `bin` that is itself a link to elsewhere.
  // Absolute; with Meson's option `toolchain_in_prefix`, relative to the installed executable's folder.
  const char* nvcc;
  const char* host_compiler;
  const char* cuda_include_dir;
  const char* doctest_include_dir;
};

extern const BuildConfiguration build_configuration;

/// Holds the checker's sources: the checkout that was built, or their installed copy. `MEMLINGS_HOME` has no say.
std::filesystem::path own_sources();

/// Combines the build's configuration, the executable's place, `MEMLINGS_HOME` and `MEMLINGS_CACHE`.
Installation locate_installation();

}  // namespace memlings
