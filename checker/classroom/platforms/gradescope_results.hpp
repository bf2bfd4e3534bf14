/// @file
/// The part of the autograder that runs on Gradescope: one submission becomes `results.json`.
#pragma once
#include <atomic>
#include <functional>

#include "classroom/assignment.hpp"
#include "model/installation.hpp"
#include "support/sandbox/sandbox.hpp"

namespace memlings::classroom {

struct GradescopeRun {
  std::filesystem::path root;  ///< Holds `submission/` and gets `results/`: "/autograder".
  std::uint64_t seed = 0;
  sandbox::Isolation isolation = sandbox::Isolation::required;
  const std::atomic<bool>* cancelled = nullptr;
  std::function<void(const std::string&)> tell_staff;  ///< Gets the feedback in full, hidden cases and all.
};

/// Grades the exercises one by one, to stay within little memory. The results are written before the first and after
/// each, so a run that is killed keeps what it has earned. Returns whether every exercise got a verdict.
/// If the sandbox has to rest on file permissions, this closes `run.root` to other users.
bool grade_for_gradescope(const Installation& installation, const Course& course, const Assignment& assignment,
                          const GradescopeRun& run);

}  // namespace memlings::classroom
