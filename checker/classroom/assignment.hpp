#pragma once
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "course/course.hpp"

namespace memlings::classroom {

constexpr int default_case_percent = 60;

/// What an instructor has set. `docs/instructors.md` describes its file.
struct Assignment {
  std::string title;
  std::vector<Exercise> exercises;          ///< In the course's order, with the assignment's points and hint stages.
  int case_percent = default_case_percent;  ///< Of an exercise's points; its requirements share the rest.
  std::optional<std::size_t> hint_stages;   ///< Nothing for all.
  std::string gradebook_column;             ///< Empty if none is named.
  std::string due;                          ///< "2026-03-01 23:59:59", or empty.

  int possible_points() const;
};

/// The values of `--assignment` and `--lessons`.
struct AssignmentChoice {
  std::string file;
  std::vector<std::string> lessons;  ///< Lessons or exercises; one item may list several, with commas between.
};

/// With neither a file nor lessons it is the whole course. Throws `UsageError`, for a file with the line.
Assignment choose_assignment(const Course& course, const AssignmentChoice& choice);

/// A file that `choose_assignment` reads as this very assignment, whatever the course gains later.
std::string assignment_toml(const Assignment& assignment);

}  // namespace memlings::classroom
