#pragma once
#include <filesystem>

namespace memlings {

/// Where the parts of this memlings lie. `main` fills it in once.
struct Installation {
  std::filesystem::path home;             ///< Holds `lessons/`, `solutions/`, `common/` and `docs/`.
  std::filesystem::path runtime_library;  ///< The stand-in CUDA runtime, a static library.
  std::filesystem::path driver_library;   ///< `main` and helpers for the exercises' drivers, a static library.
  std::filesystem::path nvcc;             ///< The compiler that both were built for.
  std::filesystem::path host_compiler;
  std::filesystem::path cuda_include_dir;
  std::filesystem::path doctest_include_dir;
  std::filesystem::path cache_dir;
};

}  // namespace memlings
