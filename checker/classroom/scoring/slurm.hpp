#pragma once
#include "classroom/scoring/checks.hpp"

namespace memlings::classroom {

constexpr unsigned most_array_tasks = 1000;  ///< Slurm's default limit.

struct SlurmRequest {
  /// Runs `run_array_task` for the list whose path is added as the last word.
  std::vector<std::string> task_command;
  unsigned array_size = 0;  ///< 0 to choose one.
  std::function<void(const std::string&)> on_news;
};

/// As `run_checks`, but in a job array whose nodes share the results folder. What a killed task leaves undone is
/// submitted again. Throws `UsageError` if Slurm is missing or refuses the job, and `ToolError` if no task works.
void run_checks_on_slurm(const Grading& grading, std::vector<CheckTask> tasks, const SlurmRequest& request);

/// Makes the checks that one task of the array was given.
void run_array_task(const Grading& grading, const std::filesystem::path& list);

}  // namespace memlings::classroom
