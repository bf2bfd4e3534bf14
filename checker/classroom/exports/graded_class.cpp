#include "classroom/exports/graded_class.hpp"

#include <fmt/core.h>

#include "classroom/text_forms.hpp"

namespace memlings::classroom {
namespace {

void list_files(Notice& notice, const std::vector<FileNote>& notes, FileNote::Outcome outcome) {
  for (const FileNote& note : notes) {
    if (note.outcome == outcome) notice.items.push_back(note.file + ": " + note.reason);
  }
}

Notice files_notice(const Intake& intake, FileNote::Outcome outcome, const std::string& title) {
  Notice notice{title};
  list_files(notice, intake.strays, outcome);
  for (const Student& student : intake.students) list_files(notice, student.files, outcome);
  return notice;
}

/// One item for each cause, as a damaged archive costs every exercise.
void list_marks(Notice& notice, const StudentGrade& grade, const Assignment& assignment,
                bool (*is_listed)(const Mark&)) {
  std::map<std::string, std::vector<std::string>> exercises_by_cause;
  for (std::size_t index = 0; index < grade.marks.size(); ++index) {
    const Mark& mark = grade.marks[index];
    if (is_listed(mark))
      exercises_by_cause[on_one_line(mark.score.explanation)].push_back(assignment.exercises[index].name);
  }
  for (const auto& [cause, exercises] : exercises_by_cause) {
    const bool is_every_one = exercises.size() == grade.marks.size() && exercises.size() > 1;
    notice.items.push_back(fmt::format("{}, {}: {}", grade.student->label,
                                       is_every_one ? "every exercise" : joined(exercises, ", "), cause));
  }
}

}  // namespace

std::optional<Verdict> GradedClass::verdict_on(const Student& student, const std::string& exercise) const {
  const auto found = student.answers.find(exercise);
  if (found == student.answers.end() || found->second.answer.empty() || found->second.is_untouched) return std::nullopt;
  return grading.results.verdict(plan.task_for(exercise, found->second.answer));
}

const std::vector<std::string>& result_folders() {
  static const std::vector<std::string> folders{"feedback", "for-instructors", "sources", "skeletons"};
  return folders;
}

std::string page_name(const Student& student, Reader reader) {
  return fmt::format("{}/{}.html", reader == Reader::student ? "feedback" : "for-instructors", student.folder);
}

std::string on_one_line(const std::string& explanation) {
  return joined(split(explanation, '\n'), "; ");
}

std::vector<Notice> notices_of(const GradedClass& graded) {
  Notice unsettled{"No verdict: settle these in overrides.csv, and grade again"};
  Notice unread{"Could not be read, so 0 points: replace these or confirm them in overrides.csv, before the upload"};
  Notice outdated{
      "The files changed after the override: delete its row in overrides.csv, or confirm it by changing its points or "
      "reason, and grade again"};
  const Assignment& assignment = graded.grading.assignment;
  Notice empty{"No exercise file found"};
  Notice late{"Late; no points were taken off"};
  for (const StudentGrade& grade : graded.grades.students) {
    const Student& student = *grade.student;
    const auto lacks_verdict = [](const Mark& it) { return !it.score.is_settled && !it.has_outdated_override; };
    if (!grade.total) list_marks(unsettled, grade, assignment, lacks_verdict);
    for (const std::string& remark : grade.outdated_overrides) outdated.items.push_back(student.label + ", " + remark);
    if (grade.has_unread_work) list_marks(unread, grade, assignment, [](const Mark& it) { return it.is_unread; });
    if (student.answers.empty()) empty.items.push_back(student.label);
    if (!student.lateness.empty()) late.items.push_back(student.label + ": " + student.lateness);
  }
  Notice changes{"Changed since the last run"};
  for (const ScoreChange& change : graded.grades.changes) {
    changes.items.push_back(
        fmt::format("{}, {}: {} -> {}", change.student, change.exercise, change.before, change.after));
  }
  Notice references{"Copies of the reference solution; no points were taken off"};
  Notice identical{"Identical files, which a small repair can give by chance"};
  for (const IdenticalFiles& files : graded.grades.copies) {
    (files.is_reference ? references : identical).items.push_back(files.exercise + ": " + joined(files.students, ", "));
  }
  const Upload upload = graded.upload.value_or(Upload{});
  std::vector<Notice> notices{
      unsettled,
      outdated,
      unread,
      {"Left out of the upload, as memlings did not write the score that is there: to replace one, empty its cell in "
       "the --gradebook file, and grade again",
       upload.conflicts},
      {"Moved out of the way, as a person may have written or changed them", graded.files.moved()},
      {"Left as they are, and so not what this run would write", graded.files.left()},
      changes,
      {"Held back from the upload", upload.held_back},
      {"In the download, but on no single row of the gradebook", upload.only_in_download},
      {"In the gradebook, but not in the download", upload.only_in_gradebook},
      empty,
      files_notice(graded.intake, FileNote::Outcome::refused, "Files that were refused"),
      files_notice(graded.intake, FileNote::Outcome::unmatched, "Files that were not matched"),
      files_notice(graded.intake, FileNote::Outcome::passed_over, "Files that were passed over"),
      late,
      references,
      identical};
  std::erase_if(notices, [](const Notice& notice) { return notice.items.empty(); });
  return notices;
}

void write_results(const GradedClass& graded) {
  const ResultsFolder& results = graded.grading.results;
  WrittenFiles& files = graded.files;
  // An upload from an earlier run would hold scores that may no longer stand.
  for (const char* name : {"upload.csv", "upload.xls"}) files.withdraw(name);
  for (const StudentGrade& grade : graded.grades.students) {
    const Student& student = *grade.student;
    for (const Reader reader : {Reader::student, Reader::instructor}) {
      files.update(page_name(student, reader), feedback_page(graded, grade, reader));
    }
    for (const auto& [exercise, handed_in] : student.answers) {
      if (handed_in.answer.empty()) continue;
      files.update(fmt::format("sources/{}/{}.cu", student.folder, exercise), results.answer_text(handed_in.answer));
    }
  }
  for (const auto& [exercise, task] : graded.plan.skeletons) {
    files.update(fmt::format("skeletons/{}.cu", exercise), results.answer_text(task.answer));
  }
  files.remove_stale(result_folders());
  files.write("intake.csv", intake_csv(graded));
  files.write("junit.xml", junit_xml(graded));
  files.write("grades.csv", grades_csv(graded));
  if (graded.upload) {
    graded.upload->history.keep(results);
    files.write(graded.upload->file_name, graded.upload->bytes);
  }
  // These two tell what was moved, so they come last.
  for (const char* name : {"index.html", "results.json"}) files.make_way(name);
  files.write("index.html", class_page(graded));
  files.write("results.json", results_json(graded));
  files.finish();
  results.keep_scores(graded.grades.scores);
}

}  // namespace memlings::classroom
