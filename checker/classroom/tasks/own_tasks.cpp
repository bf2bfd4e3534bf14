#include "classroom/tasks/own_tasks.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "classroom/tasks/class_list.hpp"
#include "course/tasks.hpp"
#include "support/text.hpp"

namespace memlings::classroom {

OwnTasks::OwnTasks(const Assignment& assignment) : assignment_(assignment) {
  for (const Exercise& exercise : assignment.exercises) {
    if (assignment.secret.empty() || exercise.parameters.empty()) continue;
    std::set<std::string>& marks = marks_[exercise.name];
    for (const auto& [id, names] : assignment.students) {
      marks.insert(task_mark(draw_task(exercise, assignment.secret, id)));
    }
  }
}

std::vector<Task> OwnTasks::tasks_of(const Exercise& exercise, const std::vector<std::string>& labels) const {
  std::vector<Task> tasks;
  if (!marks_.contains(exercise.name)) return tasks;
  for (const std::string& label : labels) {
    for (const std::string& id : students_called(assignment_.students, label)) {
      tasks.push_back(draw_task(exercise, assignment_.secret, id));
    }
  }
  return tasks;
}

std::optional<OwnTask> OwnTasks::task_for(const Exercise& exercise, const std::vector<std::string>& labels,
                                          std::string_view code) const {
  if (!marks_.contains(exercise.name)) return std::nullopt;
  const std::vector<Task> tasks = tasks_of(exercise, labels);
  if (tasks.empty()) {
    return OwnTask{.doubt =
                       fmt::format("no single row of the roster has `{}`, so nothing tells which task this answers",
                                   joined(labels, "` or `"))};
  }
  const auto own = std::ranges::find_if(tasks, [&](const Task& task) { return contains(code, task_mark(task)); });
  const std::size_t start = code.rfind(task_mark_start);
  if (own != tasks.end() || start == not_found) return OwnTask{own != tasks.end() ? *own : tasks.front()};
  if (marks_.at(exercise.name).contains(std::string(code.substr(start, task_mark({}).size())))) {
    return OwnTask{tasks.front(), "",
                   "it is marked as another student's copy, and was checked against this student's own task"};
  }
  return OwnTask{.doubt =
                     "it is marked with a task that nobody on the roster has; the secret, the roster's ids or the "
                     "exercise's parameters may have changed since the handout"};
}

}  // namespace memlings::classroom
