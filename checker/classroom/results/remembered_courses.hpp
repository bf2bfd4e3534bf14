// The `--course` folders that a results folder was graded with. Without one, hidden cases would silently be gone.
#pragma once
#include <vector>

#include "classroom/results/results_folder.hpp"
#include "course/exercise.hpp"

namespace memlings::classroom {

/// Throws `UsageError` if one is gone, or if the record is damaged.
std::vector<std::filesystem::path> remembered_courses(const ResultsFolder& results);

/// Throws `UsageError` unless `courses` hold all of `remembered`.
void refuse_dropped_course(const std::vector<std::filesystem::path>& remembered,
                           const std::vector<std::filesystem::path>& courses);

/// Throws `UsageError` if one of `exercises` was graded with hidden cases, and has none now.
void refuse_lost_hidden_cases(const ResultsFolder& results, const std::vector<Exercise>& exercises);

/// Unless it `forgets_earlier` runs, what is known of other exercises stays.
void remember_courses(const ResultsFolder& results, const std::vector<std::filesystem::path>& courses,
                      const std::vector<Exercise>& exercises, bool forgets_earlier);

}  // namespace memlings::classroom
