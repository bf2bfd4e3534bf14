#pragma once
#include "classroom/assignment.hpp"
#include "model/installation.hpp"

namespace memlings::classroom {

/// What became of one exercise of a student's zip.
struct PackedFile {
  const Exercise* exercise = nullptr;
  bool is_missing = false;
  bool is_untouched = false;
  std::vector<std::string> own_headers;  ///< Included by the file, but never graded with it.
};

/// Writes a flat zip of the student's files, byte for byte. Throws `UsageError` if there is none.
std::vector<PackedFile> write_submission(const Installation& installation, const Assignment& assignment,
                                         const std::filesystem::path& zip);

}  // namespace memlings::classroom
