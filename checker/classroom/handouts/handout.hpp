#pragma once
#include <atomic>
#include <functional>

#include "classroom/assignment.hpp"
#include "classroom/handouts/package.hpp"
#include "model/installation.hpp"

namespace memlings::classroom {

struct HandoutRequest {
  std::filesystem::path folder;  ///< New, or empty but for `.git`.
  PackageChoice package;         ///< For the workflow and the dev container; it must be a URL.
  unsigned jobs = 1;
  const std::atomic<bool>* cancelled = nullptr;
  std::function<void(const std::string&)> on_warning;
  std::function<void(std::size_t recorded, std::size_t total)>
      on_progress;  ///< Throws to stop. Any thread may call it.
};

/// Writes a student repository with the reference's results in place of solutions, and without hidden cases; for an
/// assignment with `students`, one for each, in a folder named after their id. The folder is filled only once all is
/// recorded. Throws `UsageError` if it is in use, an answer would go out or the package will not do, and `ToolError` if
/// a reference fails.
void write_handout(const Installation& installation, const Course& course, Assignment assignment,
                   const HandoutRequest& request);

}  // namespace memlings::classroom
