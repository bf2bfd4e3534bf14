/// @file
/// The conda package that a handout's workflow or an autograder installs in place of building the checker.
#pragma once
#include <filesystem>
#include <string>
#include <string_view>

#include "classroom/archives/zip_writer.hpp"

namespace memlings::classroom {

/// What `--package` names.
struct PackageChoice {
  std::string place;    ///< A `.conda` file, or the URL of one or of a channel. Empty for no package.
  std::string version;  ///< The course's, which the package must share.

  bool is_url() const;
};

/// A URL that can stand between quotes in a script. Throws `UsageError` for any other, and if it names a file of
/// another version. A channel's version shows only when it is installed.
std::string package_url(const PackageChoice& package);

/// The file, under the name that package managers expect. Throws `UsageError` unless it is memlings in the course's
/// version, for Linux on x86-64.
ZipEntry package_file(const PackageChoice& package);

}  // namespace memlings::classroom
