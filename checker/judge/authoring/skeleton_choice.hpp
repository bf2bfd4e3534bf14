/// @file
/// An exercise's file may hold its skeleton or somebody's answer, and the kept copy may be stale or a working version.
/// Before a skeleton goes to others or sets the bar for scores, checks decide which is which.
#pragma once
#include <atomic>
#include <functional>
#include <string>
#include <vector>

#include "course/exercise.hpp"
#include "model/installation.hpp"

namespace memlings {

struct SkeletonUse {
  /// Checks every skeleton, and refuses whatever is in doubt. Otherwise only those are checked that are edited, added,
  /// worked on or the same as their solution, and only one that passes is refused.
  bool is_strict = false;
  bool with_hidden_cases = false;  ///< For scores. A skeleton that students get must fail without them.
  const std::atomic<bool>* cancelled = nullptr;
  std::function<void(const std::string&)> on_warning;
  std::optional<unsigned> jobs;  ///< Exercises at a time, each on up to `jobs_for_one_check` cores; else one a core.
};

/// Makes `original_skeleton` give each exercise's present skeleton, and renews stale copies. Throws `UsageError` with
/// all that is refused, or `ToolError` if only a verdict is lacking, and has then changed nothing.
void settle_skeletons(const Installation& installation, std::vector<Exercise>& exercises, const SkeletonUse& use);

}  // namespace memlings
