// `secret` and `students` in an assignment file.
#pragma once
#include "classroom/assignment.hpp"
#include "course/toml_table.hpp"

namespace memlings::classroom {

void read_task_keys(const TomlTable& file, Assignment& assignment);

/// Lines for above the first table. Students must not see them.
std::string task_keys_toml(const Assignment& assignment);

}  // namespace memlings::classroom
