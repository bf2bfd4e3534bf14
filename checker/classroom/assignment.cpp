#include "classroom/assignment.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ctime>
#include <set>

#include "course/suggestion.hpp"
#include "course/toml_table.hpp"
#include "model/limits.hpp"
#include "support/text.hpp"

namespace memlings::classroom {
namespace {

std::vector<Exercise> exercises_named(const Course& course, const std::vector<std::string>& items) {
  std::set<const Exercise*> named;
  for (std::string list : items) {
    std::replace(list.begin(), list.end(), ',', '\n');
    for (const std::string_view name : lines_of(list)) {
      if (trimmed(name).empty()) continue;
      const Selection selection = course.find(std::string(trimmed(name)));
      named.insert(selection.exercises.begin(), selection.exercises.end());
    }
  }
  if (named.empty()) throw UsageError("name at least one lesson or exercise; `memlings list` shows them");
  std::vector<Exercise> exercises;
  for (const Exercise* exercise : course.exercises()) {
    if (named.contains(exercise)) exercises.push_back(*exercise);
  }
  return exercises;
}

void set_points(const TomlTable& points, std::vector<Exercise>& exercises) {
  std::vector<std::string> names;
  names.reserve(exercises.size());
  for (const Exercise& exercise : exercises) names.push_back(exercise.name);
  for (const std::string& name : points.keys()) {
    const auto place = std::find(names.begin(), names.end(), folded_name(name));
    if (place == names.end()) {
      points.refuse(name, fmt::format("`{}` is no exercise of this assignment{}", name, did_you_mean(name, names)));
    }
    const std::uint64_t value = points.whole_number(name).value_or(0);
    if (value > limit::assignment_points)
      points.refuse(name, fmt::format("an exercise has at most {} points", limit::assignment_points));
    exercises[static_cast<std::size_t>(place - names.begin())].points = static_cast<int>(value);
  }
}

/// A day or a minute is due at its end.
std::string due_time(const TomlTable& file) {
  const std::string typed(trimmed(file.text_or("due", "")));
  if (typed.empty()) return {};
  for (const char* form : {"%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M:%S", "%Y-%m-%d %H:%M", "%Y-%m-%dT%H:%M", "%Y-%m-%d"}) {
    std::tm time{.tm_sec = 59, .tm_min = 59, .tm_hour = 23};
    const char* const rest = ::strptime(typed.c_str(), form, &time);
    if (rest == nullptr || *rest != '\0' || time.tm_year < 0) continue;
    return fmt::format("{}-{:02}-{:02} {:02}:{:02}:{:02}", time.tm_year + 1900, time.tm_mon + 1, time.tm_mday,
                       time.tm_hour, time.tm_min, time.tm_sec);
  }
  file.refuse("due", R"(`due` must look like "2026-03-01 23:59", in the platform's own time zone)");
}

Assignment read_assignment(const Course& course, const std::filesystem::path& path) {
  const TomlTable file = TomlTable::read(path);
  file.allow_only({"format", "title", "exercises", "points", "case_percent", "hints", "gradebook_column", "due"});
  Assignment assignment{.title = file.text_or("title", path.stem().string()),
                        .hint_stages = file.whole_number("hints"),
                        .gradebook_column = file.text_or("gradebook_column", ""),
                        .due = due_time(file)};
  const std::vector<std::string> names = file.texts("exercises");
  try {
    assignment.exercises = exercises_named(course, names);
  } catch (const UsageError& error) {
    file.refuse("exercises", fmt::format("in `exercises`: {}", error.what()));
  }
  if (const std::optional<TomlTable> points = file.table("points")) set_points(*points, assignment.exercises);
  const std::uint64_t percent = file.whole_number("case_percent").value_or(default_case_percent);
  if (percent > 100) file.refuse("case_percent", "`case_percent` must be from 0 to 100");
  assignment.case_percent = static_cast<int>(percent);
  for (Exercise& exercise : assignment.exercises) {
    exercise.hints.resize(std::min(exercise.hints.size(), assignment.hint_stages.value_or(exercise.hints.size())));
  }
  return assignment;
}

}  // namespace

int Assignment::possible_points() const {
  int sum = 0;
  for (const Exercise& exercise : exercises) sum += exercise.points;
  return sum;
}

Assignment choose_assignment(const Course& course, const AssignmentChoice& choice) {
  if (!choice.file.empty() && !choice.lessons.empty()) throw UsageError("give --lessons or --assignment, not both");
  if (!choice.file.empty()) return read_assignment(course, choice.file);
  Assignment assignment{.title = "memlings"};
  if (choice.lessons.empty()) {
    assignment.exercises = course.copies_of_exercises();
    return assignment;
  }
  assignment.exercises = exercises_named(course, choice.lessons);
  if (assignment.exercises.front().lesson == assignment.exercises.back().lesson) {
    assignment.title = course.lesson_of(assignment.exercises.front()).title;
  }
  return assignment;
}

std::string assignment_toml(const Assignment& assignment) {
  std::string names;
  std::string points;
  for (const Exercise& exercise : assignment.exercises) {
    names += (names.empty() ? "" : ", ") + toml_string(exercise.name);
    points += fmt::format("{} = {}\n", exercise.name, exercise.points);
  }
  std::string text = fmt::format("format = {}\ntitle = {}\nexercises = [{}]\ncase_percent = {}\n", file_format,
                                 toml_string(assignment.title), names, assignment.case_percent);
  if (assignment.hint_stages) text += fmt::format("hints = {}\n", *assignment.hint_stages);
  if (!assignment.gradebook_column.empty()) {
    text += fmt::format("gradebook_column = {}\n", toml_string(assignment.gradebook_column));
  }
  if (!assignment.due.empty()) text += fmt::format("due = {}\n", toml_string(assignment.due));
  return text + "\n[points]\n" + points;
}

}  // namespace memlings::classroom
