// The reports that programs read.
#include <fmt/core.h>

#include "classroom/exports/graded_class.hpp"
#include "classroom/text_forms.hpp"
#include "output/json/json.hpp"

namespace memlings::classroom {
namespace {

constexpr int results_format = 1;

/// A value as JSON text. The JSON library would add seconds to every student's first build.
struct JsonValue {
  std::string text;
};

struct JsonField {
  const char* name;
  JsonValue value;
};

JsonValue json(const std::string& text) {
  return {json_string(text)};
}

JsonValue json(std::optional<double> number) {
  return {number ? points_text(*number) : "null"};
}

JsonValue json_flag(bool is_set) {
  return {is_set ? "true" : "false"};
}

JsonValue json_count(std::uint64_t count) {
  return {std::to_string(count)};
}

JsonValue json_object(std::initializer_list<JsonField> fields) {
  std::string text;
  for (const JsonField& field : fields)
    text += fmt::format(R"({}"{}": {})", text.empty() ? "" : ", ", field.name, field.value.text);
  return {"{" + text + "}"};
}

JsonValue json(const FileNote& note) {
  return json_object(
      {{"file", json(note.file)}, {"outcome", json(name_of(note.outcome))}, {"reason", json(note.reason)}});
}

JsonValue json(const ScoreChange& change) {
  return json_object({{"student", json(change.student)},
                      {"exercise", json(change.exercise)},
                      {"before", json(change.before)},
                      {"after", json(change.after)}});
}

JsonValue json(const Exercise& exercise) {
  return json_object(
      {{"name", json(exercise.name)}, {"lesson", json(exercise.lesson)}, {"points", json(exercise.points)}});
}

JsonValue json(const CommonMistake& mistake) {
  return json_object(
      {{"id", json(mistake.id)}, {"students", json_count(mistake.student_count)}, {"example", json(mistake.example)}});
}

JsonValue json(const JsonValue& value) {
  return value;
}

JsonValue json(const IdenticalFiles& files);

template <typename Item>
JsonValue json_list(const std::vector<Item>& items) {
  std::string text;
  for (const Item& item : items) text += (text.empty() ? "\n " : ",\n ") + json(item).text;
  return {"[" + text + "]"};
}

JsonValue json(const IdenticalFiles& files) {
  return json_object({{"exercise", json(files.exercise)},
                      {"students", json_list(files.students)},
                      {"reference", json_flag(files.is_reference)}});
}

JsonValue json(const Upload& upload) {
  std::vector<std::string> held_back = upload.held_back;
  held_back.insert(held_back.end(), upload.conflicts.begin(), upload.conflicts.end());
  return json_object({{"file", json(upload.file_name)},
                      {"column", json(upload.column)},
                      {"filled", json_count(upload.filled_count)},
                      {"scaled_to", json(upload.scaled_to)},
                      {"only_in_gradebook", json_list(upload.only_in_gradebook)},
                      {"only_in_download", json_list(upload.only_in_download)},
                      {"held_back", json_list(held_back)}});
}

/// The cases and requirements that did not pass, hidden ones too.
JsonValue unmet_json(const std::optional<Verdict>& verdict) {
  std::vector<JsonValue> unmet;
  if (!verdict || !verdict->exercise) return json_list(unmet);
  for (const std::vector<Criterion>* criteria : {&verdict->exercise->cases, &verdict->exercise->requirements}) {
    for (const Criterion& criterion : *criteria) {
      if (criterion.passed) continue;
      unmet.push_back(json_object({{"name", json(criterion.name)},
                                   {"hidden", json_flag(criterion.is_hidden)},
                                   {"judged", json_flag(criterion.was_judged)},
                                   {"message", json(criterion.message)}}));
    }
  }
  return json_list(unmet);
}

JsonValue student_json(const StudentGrade& grade, const GradedClass& graded) {
  const Assignment& assignment = graded.grading.assignment;
  const Student& student = *grade.student;
  std::vector<JsonValue> marks;
  for (std::size_t index = 0; index < grade.marks.size(); ++index) {
    const Mark& mark = grade.marks[index];
    const std::string& name = assignment.exercises[index].name;
    marks.push_back(
        json_object({{"name", json(name)},
                     {"status", json(mark.status)},
                     {"points", json(mark.score.is_settled ? std::optional(mark.score.points) : std::nullopt)},
                     {"explanation", json(mark.score.explanation)},
                     {"mistake", json(mark.mistake)},
                     {"unmet", unmet_json(graded.verdict_on(student, name))},
                     {"overridden", json_flag(mark.is_overridden)},
                     {"file", json(student.answers.contains(name) ? student.answers.at(name).file : "")}}));
  }
  std::vector<FileNote> notes;
  for (const FileNote& note : student.files) {
    if (note.deserves_a_look()) notes.push_back(note);
  }
  return json_object({{"student", json(student.label)},
                      {"name", json(student.name)},
                      {"id", json(student.id)},
                      {"total", json(grade.total)},
                      {"total_remark", json(grade.total_remark)},
                      {"late", json_flag(!student.lateness.empty())},
                      {"lateness", json(student.lateness)},
                      {"outdated_overrides", json_list(grade.outdated_overrides)},
                      {"feedback", json(page_name(student, Reader::student))},
                      {"full_verdicts", json(page_name(student, Reader::instructor))},
                      {"reproduce", json(grade.reproduce)},
                      {"exercises", json_list(marks)},
                      {"notes", json_list(notes)}});
}

std::string junit_suite(const StudentGrade& grade, const Assignment& assignment) {
  const std::string label = markup_text(grade.student->label);
  std::string cases;
  int failures = 0;
  int errors = 0;
  for (std::size_t index = 0; index < grade.marks.size(); ++index) {
    const Mark& mark = grade.marks[index];
    const Exercise& exercise = assignment.exercises[index];
    cases += fmt::format(R"(    <testcase classname="{}" name="{}">)", label, markup_text(exercise.name));
    const bool has_passed = mark.is_overridden ? mark.score.points >= exercise.points : mark.status == "passed";
    if (!has_passed) {
      ++(mark.score.is_settled ? failures : errors);
      cases += fmt::format(R"(<{} type="{}" message="{}"/>)", mark.score.is_settled ? "failure" : "error",
                           markup_text(mark.mistake.empty() ? mark.status : mark.mistake),
                           markup_text(on_one_line(mark.score.explanation)));
    }
    cases += "</testcase>\n";
  }
  return fmt::format("  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\">\n{}  </testsuite>\n", label,
                     grade.marks.size(), failures, errors, cases);
}

}  // namespace

std::string grades_csv(const GradedClass& graded) {
  const Assignment& assignment = graded.grading.assignment;
  std::vector<std::vector<std::string>> rows{{"student", "total", "possible"}};
  for (const Exercise& exercise : assignment.exercises) rows[0].push_back(exercise.name);
  for (const StudentGrade& grade : graded.grades.students) {
    rows.push_back({grade.student->label, grade.total_text(), std::to_string(assignment.possible_points())});
    for (const Mark& mark : grade.marks) rows.back().push_back(mark.text());
  }
  return csv_text(rows);
}

std::string intake_csv(const GradedClass& graded) {
  std::vector<std::vector<std::string>> rows{{"student", "file", "outcome", "reason"}};
  const auto add = [&](const std::string& label, const std::vector<FileNote>& notes) {
    for (const FileNote& note : notes) rows.push_back({label, note.file, name_of(note.outcome), note.reason});
  };
  add("", graded.intake.strays);
  for (const Student& student : graded.intake.students) add(student.label, student.files);
  return csv_text(rows);
}

std::string results_json(const GradedClass& graded) {
  const Assignment& assignment = graded.grading.assignment;
  std::vector<JsonValue> students;
  students.reserve(graded.grades.students.size());
  for (const StudentGrade& grade : graded.grades.students) students.push_back(student_json(grade, graded));
  return json_object({{"format", json_count(results_format)},
                      {"title", json(assignment.title)},
                      {"seed", json_count(graded.grading.seed)},
                      {"sandbox", json(std::string(sandbox::name_of(graded.grading.mechanism)))},
                      {"layout", json(name_of(graded.intake.layout))},
                      {"possible", json(assignment.possible_points())},
                      {"checks", json_count(graded.plan.task_count)},
                      {"checks_made", json_count(graded.plan.open.size())},
                      {"unsettled", json_count(graded.grades.unsettled_count())},
                      {"exercises", json_list(assignment.exercises)},
                      {"students", json_list(students)},
                      {"strays", json_list(graded.intake.strays)},
                      {"mistakes", json_list(graded.grades.mistakes)},
                      {"copies", json_list(graded.grades.copies)},
                      {"changes", json_list(graded.grades.changes)},
                      {"moved", json_list(graded.files.moved())},
                      {"left", json_list(graded.files.left())},
                      {"gradebook", graded.upload ? json(*graded.upload) : JsonValue{"null"}}})
             .text +
         "\n";
}

std::string junit_xml(const GradedClass& graded) {
  std::string xml = fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"{}\">\n",
                                markup_text(graded.grading.assignment.title));
  for (const StudentGrade& grade : graded.grades.students) xml += junit_suite(grade, graded.grading.assignment);
  return xml + "</testsuites>\n";
}

}  // namespace memlings::classroom
