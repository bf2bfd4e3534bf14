#include "classroom/policies/lateness.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "classroom/scoring/score.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace memlings::classroom {
namespace {

void judge_time(Student& attempt, bool has_late_marks, const Assignment& assignment) {
  const std::string& due = attempt.due(assignment);
  if (attempt.handed_in.empty() || due.empty()) {
    if (!has_late_marks || !attempt.lateness.empty()) attempt.days_late.reset();
    return;
  }
  const std::int64_t days = assignment.late.days_late(due, attempt.handed_in);
  attempt.days_late = days;
  attempt.lateness = days == 0 ? "" : fmt::format("handed in {}, and due {}", attempt.handed_in, due);
}

std::size_t last_on_time(const Student& student) {
  const std::vector<Student>& earlier = student.earlier_attempts;
  for (std::size_t index = earlier.size(); index > 0 && student.days_late != 0; --index) {
    if (earlier[index - 1].days_late == 0) return index - 1;
  }
  return earlier.size();
}

}  // namespace

void settle_lateness(Intake& intake, const Assignment& assignment) {
  const AttemptChoice choice = assignment.late.attempt;
  for (Student& student : intake.students) {
    judge_time(student, intake.has_late_marks, assignment);
    for (Student& attempt : student.earlier_attempts) {
      attempt.extended_due = student.extended_due;
      judge_time(attempt, intake.has_late_marks, assignment);
    }
    if (choice == AttemptChoice::best) continue;
    count_attempt(student, choice == AttemptChoice::last ? student.earlier_attempts.size() : last_on_time(student),
                  choice);
  }
  const auto is_known = [](const Student& student) { return student.days_late.has_value(); };
  if (assignment.late.has_penalty() && !intake.has_late_marks && std::ranges::none_of(intake.students, is_known)) {
    throw UsageError(
        "the assignment has a late penalty, and nothing shows when anybody handed in; name a sheet with the columns "
        "`student` and `handed in` as `times` in its [late] table");
  }
}

void count_attempt(Student& student, std::size_t index, AttemptChoice choice, const std::vector<double>& most_points) {
  constexpr std::array choices{"the last", "the last one on time, or else the last", "the one that earns most"};
  std::vector<Student> attempts = std::exchange(student.earlier_attempts, {});
  if (attempts.empty()) return;
  attempts.push_back(student);
  std::vector<std::string> others;
  for (std::size_t other = 0; other < attempts.size(); ++other) {
    if (other == index) continue;
    others.push_back(attempts[other].handed_in + (attempts[other].days_late > 0 ? " (late)" : ""));
    if (!most_points.empty())
      others.back() += ", whose total after any penalty is at most " + points_text(most_points[other]);
  }
  Student& counted_attempt = attempts[index];
  counted_attempt.group = student.group;
  counted_attempt.members = student.members;
  counted_attempt.folder = student.folder;
  counted_attempt.attempt_remark =
      fmt::format("the attempt of {}{} counts, as {}, and not that of {}", counted_attempt.handed_in,
                  counted_attempt.days_late > 0 ? " (late)" : "", choices.at(static_cast<std::size_t>(choice)),
                  joined(others, most_points.empty() ? " or " : ", or "));
  counted_attempt.replaces_timely_attempt = counted_attempt.days_late > 0 && attempts.front().days_late == 0;
  student = std::move(counted_attempt);
}

}  // namespace memlings::classroom
