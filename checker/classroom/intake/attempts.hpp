#pragma once
#include "classroom/intake/submission.hpp"

namespace memlings::classroom {

/// As `sort_submission`, and fills in `handed_in` and `earlier_attempts` where the platform gives times. An attempt
/// builds on those before it, and one that changes no answer is none. Throws `UsageError` if their order is unknown.
void sort_attempts(Student& student, const std::vector<SubmittedFile>& files, const Syllabus& syllabus);

}  // namespace memlings::classroom
