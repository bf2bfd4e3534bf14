#include "classroom/scoring/grades.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "compile/source_text.hpp"
#include "judge/judge_rules.hpp"

namespace memlings::classroom {
namespace {

/// The mark for one distinct answer.
struct Assessment {
  Mark mark;
  std::string example;
  std::string likeness;
};

Verdict kept_verdict(const ResultsFolder& results, const CheckTask& task) {
  return results.verdict(task).value_or(Verdict{.reason = "its record is missing; grade again"});
}

void name_mistake(Assessment& assessment, const Verdict& verdict) {
  if (const Finding* const error = first_error(verdict.findings)) {
    assessment.mark.mistake = error->rule;
    assessment.example = error->message;
  } else if (verdict.exercise) {
    for (const Criterion& requirement : verdict.exercise->requirements) {
      if (requirement.passed || !requirement.was_judged) continue;
      assessment.mark.mistake = requirement.id;
      assessment.example = "not met: " + requirement.name;
      return;
    }
  }
}

Assessment assess(const Grading& grading, const CheckPlan& plan, const Exercise& exercise, const std::string& answer,
                  const Verdict& skeleton) {
  constexpr std::array status_names{"passed", "failed", "compile-error", "no-verdict"};
  const Verdict verdict = kept_verdict(grading.results, plan.task_for(exercise.name, answer));
  const Score score = score_of(verdict, skeleton, exercise.points, grading.assignment.case_percent);
  const Status status = score.is_settled ? verdict.status : Status::no_verdict;
  Assessment assessment{.mark = {status_names.at(static_cast<std::size_t>(status)), score},
                        .likeness = likeness_of(grading.results.answer_text(answer))};
  name_mistake(assessment, verdict);
  return assessment;
}

Mark mark_without_check(const Student& student, const std::string& exercise) {
  const auto found = student.answers.find(exercise);
  if (found == student.answers.end())
    return {"missing", {.explanation = "no file called " + exercise + ".cu was found"}};
  const HandedIn& file = found->second;
  if (file.is_untouched) return {"untouched", {.explanation = "the file is the untouched skeleton"}};
  if (!file.is_unread) return {"refused", {.explanation = "the file was refused: " + file.problem}};
  return {
      .status = "refused", .score = {.explanation = file.file + " was refused: " + file.problem}, .is_unread = true};
}

/// Adds each student's mark for `exercise`, and what those marks show of the class.
void mark_exercise(ClassGrades& grades, const Grading& grading, const CheckPlan& plan, const Exercise& exercise,
                   std::map<std::string, CommonMistake>& mistakes) {
  const Verdict skeleton = kept_verdict(grading.results, plan.skeletons.at(exercise.name));
  std::map<std::string, Assessment> assessments;
  std::map<std::string, std::vector<std::string>> students_by_likeness;
  for (StudentGrade& grade : grades.students) {
    const auto found = grade.student->answers.find(exercise.name);
    if (found == grade.student->answers.end() || found->second.answer.empty() || found->second.is_untouched) {
      grade.marks.push_back(mark_without_check(*grade.student, exercise.name));
      continue;
    }
    const std::string& answer = found->second.answer;
    if (!assessments.contains(answer)) assessments[answer] = assess(grading, plan, exercise, answer, skeleton);
    const Assessment& assessment = assessments[answer];
    grade.marks.push_back(assessment.mark);
    students_by_likeness[assessment.likeness].push_back(grade.student->label);
    if (const std::string& id = assessment.mark.mistake; !id.empty()) {
      ++mistakes.try_emplace(id, CommonMistake{id, assessment.example}).first->second.count_by_exercise[exercise.name];
    }
  }
  const std::string reference = std::filesystem::exists(exercise.solution) ? read_source(exercise.solution) : "";
  const std::string references_likeness = likeness_of(reference);
  for (const auto& [likeness, students] : students_by_likeness) {
    const bool is_reference = likeness == references_likeness;
    if (is_reference || students.size() > 1) grades.copies.push_back({exercise.name, students, is_reference});
  }
}

std::string override_remark(const Override& set) {
  return set.reason.empty() ? "set by the instructor" : "set by the instructor: " + set.reason;
}

std::string outdated_remark(const std::string& exercise, const Override& set, const std::string& own_points) {
  return fmt::format("{}: {} was set for earlier files{}; the checker now gives {}", exercise, points_text(set.points),
                     set.reason.empty() ? "" : " (" + set.reason + ")", own_points);
}

void apply_override(StudentGrade& grade, Mark& mark, const std::string& exercise, const Override& set) {
  if (set.is_outdated) {
    grade.outdated_overrides.push_back(outdated_remark(exercise, set, mark.text()));
    mark.score = {.is_settled = false, .explanation = "the instructor set points for other files than these"};
  } else {
    mark.score = {.points = rounded_points(set.points), .explanation = override_remark(set)};
  }
  mark.is_overridden = !set.is_outdated;
  mark.has_outdated_override = set.is_outdated;
  mark.is_unread = false;
}

void add_up(StudentGrade& grade, const Assignment& assignment, const std::map<std::string, Override>& overrides) {
  double total = 0;
  bool is_settled = true;
  for (std::size_t index = 0; index < grade.marks.size(); ++index) {
    Mark& mark = grade.marks[index];
    const std::string& exercise = assignment.exercises[index].name;
    if (overrides.contains(exercise)) apply_override(grade, mark, exercise, overrides.at(exercise));
    grade.has_unread_work = grade.has_unread_work || mark.is_unread;
    total += mark.score.points;
    is_settled = is_settled && mark.score.is_settled;
  }
  if (is_settled) grade.total = rounded_points(total);
  if (!overrides.contains(whole_assignment)) return;
  const Override& set = overrides.at(whole_assignment);
  if (set.is_outdated) {
    grade.outdated_overrides.push_back(outdated_remark(whole_assignment, set, grade.total_text()));
    grade.total.reset();
    return;
  }
  grade.total = rounded_points(set.points);
  grade.total_remark = override_remark(set);
  grade.has_unread_work = false;
  grade.outdated_overrides.clear();
}

std::vector<ScoreChange> changes_between(const ScoreTable& before, const ScoreTable& after) {
  std::vector<ScoreChange> changes;
  for (const auto& [student, old_scores] : before) {
    const auto now = after.find(student);
    for (const auto& [exercise, old_score] : old_scores) {
      if (now == after.end()) {
        if (exercise == whole_assignment) changes.push_back({student, exercise, old_score, "gone"});
      } else if (const auto score = now->second.find(exercise);
                 score != now->second.end() && score->second != old_score) {
        changes.push_back({student, exercise, old_score, score->second});
      }
    }
  }
  for (const auto& [student, scores] : after) {
    if (!before.empty() && !before.contains(student)) {
      changes.push_back({student, whole_assignment, "absent", scores.at(whole_assignment)});
    }
  }
  return changes;
}

}  // namespace

std::size_t ClassGrades::unsettled_count() const {
  return static_cast<std::size_t>(std::count_if(students.begin(), students.end(), [](auto& it) { return !it.total; }));
}

ClassGrades grade_class(const Grading& grading, const Intake& intake, const CheckPlan& plan,
                        const Overrides& overrides) {
  const std::vector<Exercise>& exercises = grading.assignment.exercises;
  ClassGrades grades;
  for (const Student& student : intake.students) grades.students.push_back({.student = &student});
  std::map<std::string, CommonMistake> mistakes;
  for (const Exercise& exercise : exercises) mark_exercise(grades, grading, plan, exercise, mistakes);

  for (StudentGrade& grade : grades.students) {
    const std::string& label = grade.student->label;
    add_up(grade, grading.assignment, overrides.contains(label) ? overrides.at(label) : Overrides::mapped_type());
    std::set<std::string> made;
    for (std::size_t index = 0; index < exercises.size(); ++index) {
      const Mark& mark = grade.marks[index];
      grades.scores[label][exercises[index].name] = mark.text();
      if (!mark.mistake.empty() && made.insert(mark.mistake).second) ++mistakes[mark.mistake].student_count;
    }
    grades.scores[label][whole_assignment] = grade.total_text();
  }
  for (const auto& [id, mistake] : mistakes) {
    const std::size_t count = mistake.student_count;
    const auto is_rarer = [&](const CommonMistake& other) { return other.student_count < count; };
    grades.mistakes.insert(std::find_if(grades.mistakes.begin(), grades.mistakes.end(), is_rarer), mistake);
  }
  grades.changes = changes_between(grading.results.scores(), grades.scores);
  return grades;
}

}  // namespace memlings::classroom
