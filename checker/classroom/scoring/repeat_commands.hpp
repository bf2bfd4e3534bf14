// Command lines for another `grade` that judges as this one does.
#pragma once
#include "classroom/scoring/checks.hpp"
#include "classroom/scoring/grades.hpp"
#include "course/workspace.hpp"

namespace memlings::classroom {

/// For `SlurmRequest::task_command`.
std::vector<std::string> array_task_command(const Grading& grading, const Workspace& workspace);

/// Fills in `reproduce` for each student who handed in a source file.
void add_reproducing_commands(ClassGrades& grades, const Grading& grading, const Workspace& workspace);

}  // namespace memlings::classroom
