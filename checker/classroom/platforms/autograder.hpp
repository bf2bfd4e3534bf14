#pragma once
#include <cstdint>

#include "classroom/assignment.hpp"
#include "classroom/handouts/package.hpp"

namespace memlings::classroom {

constexpr unsigned gradescope_default_minutes = 10;
/// The zip keeps the seed in this file, since any user can read a command line.
constexpr char seed_file_name[] = "seed";

struct AutograderSettings {
  std::uint64_t seed = 0;
  unsigned minutes = gradescope_default_minutes;  ///< The time limit that is set on Gradescope.
  bool waives_sandbox = false;
  std::filesystem::path micromamba;  ///< Empty if the image brings its own toolchain or package manager.
  PackageChoice package;             ///< A file is carried in the zip.
};

/// The instructor's own micromamba if it can run on Gradescope, or else nothing.
std::filesystem::path find_micromamba();

/// The bytes of the zip for Gradescope. Throws `UsageError` if the micromamba or the package cannot run there.
std::string autograder_zip(const std::filesystem::path& home, const Course& course, const Assignment& assignment,
                           const AutograderSettings& settings);

}  // namespace memlings::classroom
