#pragma once
#include <filesystem>
#include <string>

#include "model/installation.hpp"
#include "support/files.hpp"

namespace memlings {

/// For tests: this build's installation, with a cache that lasts as long as the test program.
inline const Installation& test_installation() {
  static const ScratchDir cache;
  static const Installation installation{.home = TEST_HOME,
                                         .runtime_library = TEST_RUNTIME_LIBRARY,
                                         .driver_library = TEST_DRIVER_LIBRARY,
                                         .nvcc = TEST_NVCC,
                                         .host_compiler = TEST_HOST_COMPILER,
                                         .cuda_include_dir = TEST_CUDA_INCLUDE_DIR,
                                         .cache_dir = cache.path()};
  return installation;
}

}  // namespace memlings
