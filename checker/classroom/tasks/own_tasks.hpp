#pragma once
#include <map>
#include <optional>
#include <set>
#include <string>

#include "classroom/assignment.hpp"

namespace memlings::classroom {

/// What one submission is checked against.
struct OwnTask {
  Task task;
  std::string doubt;   ///< If set, nobody knows, and this says why.
  std::string remark;  ///< Something for a person to look at.
};

/// Every student's tasks.
class OwnTasks {
 public:
  /// `assignment` must outlive it.
  explicit OwnTasks(const Assignment& assignment);

  /// Those of the students that `labels` may mean, the likeliest first. Empty if all have the exercise as it is
  /// written.
  std::vector<Task> tasks_of(const Exercise& exercise, const std::vector<std::string>& labels) const;

  /// Nothing if all have the exercise as it is written. The mark in `code` never gives anyone another's task: it only
  /// chooses between those of `labels`, and shows when the secret or the roster is not the one that was handed out.
  std::optional<OwnTask> task_for(const Exercise& exercise, const std::vector<std::string>& labels,
                                  std::string_view code) const;

 private:
  const Assignment& assignment_;
  std::map<std::string, std::set<std::string>> marks_;  ///< All the students', by exercise.
};

}  // namespace memlings::classroom
