/// @file
/// Who gets a task of their own.
#pragma once
#include <filesystem>
#include <string>
#include <vector>

#include "classroom/assignment.hpp"

namespace memlings::classroom {

/// Reads a sheet with a row for each student, or a list with an id on each line. Throws `UsageError` with the line.
ClassList read_class_list(const std::filesystem::path& roster);

/// Gives `assignment` the students of `roster`, which may be empty. Throws `UsageError` unless the assignment has a
/// secret, an exercise with parameters and students, or no use for any of them.
void enrol(Assignment& assignment, const std::string& roster);

/// The ids of those whom a submission's `label` may mean, the likeliest first. A name that two share means neither.
std::vector<std::string> students_called(const ClassList& students, const std::string& label);

}  // namespace memlings::classroom
