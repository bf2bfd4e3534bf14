#include "classroom/scoring/checks.hpp"

#include <algorithm>
#include <set>

#include "classroom/scoring/conditions.hpp"
#include "classroom/scoring/score.hpp"
#include "compile/source_text.hpp"
#include "course/stored_files.hpp"
#include "judge/judge.hpp"
#include "judge/parallel.hpp"
#include "support/errors.hpp"

namespace memlings::classroom {
namespace {

Verdict check_task(const Grading& grading, const CheckTask& task) {
  const std::vector<Exercise>& exercises = grading.assignment.exercises;
  const auto exercise =
      std::find_if(exercises.begin(), exercises.end(), [&](auto& it) { return it.name == task.exercise; });
  if (exercise == exercises.end()) throw UsageError("the assignment no longer has the exercise " + task.exercise);
  try {
    return check_exercise(grading.installation, *exercise,
                          {.file = task.exercise + ".cu",
                           .seed = grading.seed,
                           .supervision = {.cancelled = &grading.cancelled},
                           .text = grading.results.answer_text(task.answer),
                           .untrusted = sandbox::Policy{grading.mechanism}});
  } catch (const std::exception& error) {
    return {.reason = error.what()};  // One file must not stop the class.
  }
}

}  // namespace

CheckTask CheckPlan::task_for(const std::string& exercise, const std::string& answer) const {
  return {exercise, skeletons.at(exercise).conditions, answer};
}

CheckPlan plan_checks(const Grading& grading, const Intake& intake) {
  const Conditions conditions = conditions_of(grading);
  CheckPlan plan;
  for (const Exercise& exercise : grading.assignment.exercises) {
    plan.skeletons[exercise.name] = {
        exercise.name, conditions.at(exercise.name),
        grading.results.keep_answer(decode_source(original_skeleton(exercise), exercise.name))};
  }
  std::set<std::string> planned;
  const auto add = [&](const CheckTask& task) {
    if (!planned.insert(task.name()).second) return;
    // What had no verdict is tried again, as the cause may have been the machine's.
    const std::optional<Verdict> earlier = grading.results.verdict(task);
    if (earlier && score_of(*earlier, {.status = Status::compile_error}, 1, default_case_percent).is_settled) return;
    grading.results.forget_verdict(task);
    plan.open.push_back(task);
  };
  // Student by student, so that the exercises' references are made side by side.
  for (const Student& student : intake.students) {
    for (const auto& [exercise, handed_in] : student.answers) {
      if (!handed_in.answer.empty() && !handed_in.is_untouched) add(plan.task_for(exercise, handed_in.answer));
    }
  }
  for (const auto& [exercise, skeleton] : plan.skeletons) {
    const auto first = planned.lower_bound(exercise + ".");
    if (first != planned.end() && first->starts_with(exercise + ".")) add(skeleton);
  }
  plan.task_count = planned.size();
  return plan;
}

void run_checks(const Grading& grading, const std::vector<CheckTask>& tasks, unsigned jobs) {
  if (tasks.empty()) return;
  const Conditions before = conditions_of(grading);
  std::atomic<std::size_t> done = 0;
  for_each_index(tasks.size(), jobs, [&](std::size_t index) {
    if (grading.cancelled) return;
    if (!grading.results.has_verdict(tasks[index])) {
      const Verdict verdict = check_task(grading, tasks[index]);
      if (grading.cancelled) return;
      grading.results.keep_verdict(tasks[index], verdict);
    }
    if (grading.on_progress) grading.on_progress(++done);
  });
  forget_if_changed(grading, before, tasks);
}

}  // namespace memlings::classroom
