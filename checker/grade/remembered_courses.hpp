// The `--course` folders that a results folder was graded with. Without one, hidden cases would silently be gone.
#pragma once
#include <vector>

#include "grade/results_folder.hpp"

namespace memlings::grade {

/// Throws `UsageError` if one is gone, or if the record is damaged.
std::vector<std::filesystem::path> remembered_courses(const ResultsFolder& results);

/// Throws `UsageError` unless `courses` hold all of `remembered`.
void refuse_dropped_course(const std::vector<std::filesystem::path>& remembered,
                           const std::vector<std::filesystem::path>& courses);

void remember_courses(const ResultsFolder& results, const std::vector<std::filesystem::path>& courses);

}  // namespace memlings::grade
