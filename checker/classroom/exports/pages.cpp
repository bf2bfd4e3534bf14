// The reports that people read.
#include <fmt/core.h>

#include <algorithm>

#include "classroom/exports/graded_class.hpp"
#include "classroom/text_forms.hpp"
#include "judge/student_view.hpp"
#include "output/markup.hpp"
#include "output/terminal/verdict_text.hpp"
#include "support/text.hpp"
#include "support/wording.hpp"

namespace memlings::classroom {
namespace {

constexpr std::string_view page_style = R"(
:root { color-scheme: light dark; --line: #8884; --good: #2da44e33; --part: #d4a72c33; --none: #cf222e26; }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 68rem; margin: 2rem auto; padding: 0 1rem; }
h2 { margin-top: 2rem; }
code { white-space: nowrap; }
.wide, pre { overflow-x: auto; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { border-bottom: 1px solid var(--line); padding: .25rem .75rem; text-align: left; vertical-align: top; }
.full { background: var(--good); } .part { background: var(--part); } .none { background: var(--none); }
.open { outline: 2px solid #cf222e; outline-offset: -2px; font-weight: bold; }
pre { background: #8881; padding: .75rem; font-size: 14px; }
li { overflow-wrap: anywhere; }
summary { cursor: pointer; font-weight: bold; margin: .5rem 0; }
)";

std::string whole_page(const std::string& title, const std::string& body) {
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{0}</title><style>{1}</style></head>
<body><main><h1>{0}</h1>
{2}</main></body></html>
)",
                     markup_text(title), page_style, body);
}

std::string element(std::string_view tag, std::string_view text) {
  return fmt::format("<{0}>{1}</{0}>", tag, markup_text(text));
}

std::string table_of(const std::vector<std::string>& headings, const std::string& rows) {
  std::string head;
  for (const std::string& heading : headings) head += element("th", heading);
  return fmt::format("<div class=\"wide\"><table><thead><tr>{}</tr></thead><tbody>\n{}</tbody></table></div>\n", head,
                     rows);
}

std::string bullet_list(const std::vector<std::string>& items) {
  std::string list;
  for (const std::string& item : items) list += element("li", item) + "\n";
  return "<ul>" + list + "</ul>\n";
}

std::string lines_cell(const std::string& text) {
  return "<td>" + joined(split(markup_text(text), '\n'), "<br>\n") + "</td>";
}

std::string mark_cell(const Mark& mark, int possible) {
  const char* const settled = mark.score.points >= possible ? "full" : mark.score.points > 0 ? "part" : "none";
  return fmt::format(R"(<td class="{}" title="{}">{}{}</td>)", mark.score.is_settled ? settled : "open",
                     markup_text(mark.score.explanation), mark.text(), mark.is_overridden ? "*" : "");
}

std::string notices_section(const GradedClass& graded) {
  constexpr std::size_t most_shown_at_once = 10;
  std::string html;
  for (const Notice& notice : notices_of(graded)) {
    html += fmt::format("<details{}><summary>{} ({})</summary>{}</details>\n",
                        notice.items.size() <= most_shown_at_once ? " open" : "", markup_text(notice.title),
                        notice.items.size(), bullet_list(notice.items));
  }
  return html.empty() ? "" : "<h2>To look at</h2>\n" + html;
}

std::string mistakes_section(const ClassGrades& grades) {
  std::string rows;
  for (const CommonMistake& mistake : grades.mistakes) {
    std::vector<std::string> places;
    places.reserve(mistake.count_by_exercise.size());
    for (const auto& [exercise, count] : mistake.count_by_exercise)
      places.push_back(fmt::format("{} ({})", exercise, count));
    rows += fmt::format("<tr><td>{}</td><td>{}</td>{}{}</tr>\n", element("code", mistake.id), mistake.student_count,
                        element("td", joined(places, ", ")), element("td", mistake.example));
  }
  if (rows.empty()) return {};
  return "<h2>The most common mistakes</h2>\n" + table_of({"Mistake", "Students", "Where", "For example"}, rows);
}

std::string exercises_section(const GradedClass& graded) {
  const std::vector<Exercise>& exercises = graded.grading.assignment.exercises;
  std::string rows;
  for (std::size_t index = 0; index < exercises.size(); ++index) {
    std::map<std::string, int> counts;
    double sum = 0;
    int settled = 0;
    for (const StudentGrade& grade : graded.grades.students) {
      const Mark& mark = grade.marks[index];
      ++counts[mark.status];
      sum += mark.score.is_settled ? mark.score.points : 0;
      settled += mark.score.is_settled ? 1 : 0;
    }
    rows += fmt::format(R"(<tr>{0}<td><meter max="{1}" value="{2}" aria-hidden="true"></meter> {2} of {1}</td>)",
                        element("td", exercises[index].name), exercises[index].points,
                        points_text(sum / std::max(settled, 1)));
    for (const int count : {counts["passed"], counts["failed"], counts["compile-error"],
                            counts["untouched"] + counts["missing"] + counts["refused"], counts["no-verdict"]}) {
      rows += fmt::format("<td>{}</td>", count);
    }
    rows += "</tr>\n";
  }
  return "<h2>Exercises</h2>\n" +
         table_of({"Exercise", "Mean", "Passed", "Failed", "Does not compile", "No answer", "No verdict"}, rows);
}

std::string students_section(const GradedClass& graded) {
  const std::vector<Exercise>& exercises = graded.grading.assignment.exercises;
  std::vector<std::string> headings{"Student", "Total"};
  for (const Exercise& exercise : exercises) headings.push_back(exercise.name);
  headings.emplace_back("For the student");
  std::string rows;
  std::string commands;
  for (const StudentGrade& grade : graded.grades.students) {
    rows += fmt::format(R"(<tr><td><a href="{}">{}</a></td><td>{}{}</td>)",
                        markup_text(page_name(*grade.student, Reader::instructor)), markup_text(grade.student->label),
                        grade.total_text(), grade.total_remark.empty() ? "" : "*");
    for (std::size_t index = 0; index < exercises.size(); ++index) {
      rows += mark_cell(grade.marks[index], exercises[index].points);
    }
    rows += fmt::format("<td><a href=\"{}\">feedback</a></td></tr>\n",
                        markup_text(page_name(*grade.student, Reader::student)));
    if (!grade.reproduce.empty()) commands += grade.reproduce + "\n";
  }
  return "<h2>Students</h2>\n" + table_of(headings, rows) + "<p>A star marks points from overrides.csv.</p>\n" +
         "<details><summary>The command that reproduces each grade</summary>" + element("pre", commands) +
         "</details>\n";
}

std::string check_text(const Verdict& verdict, const std::string& file, const std::string& source) {
  constexpr int columns = 110;
  const std::vector<std::string_view> lines = lines_of(source);
  Page page({.width = columns});
  write_check(page, verdict, [&](const SourceLine& where) -> std::optional<std::string> {
    if (where.file != file || static_cast<std::size_t>(where.line) > lines.size()) return std::nullopt;
    return std::string(lines[static_cast<std::size_t>(where.line) - 1]);
  });
  return page.text();
}

std::string exercise_feedback(const GradedClass& graded, const Student& student, const std::string& exercise,
                              Reader reader) {
  std::optional<Verdict> verdict = graded.verdict_on(student, exercise);
  if (!verdict) return {};
  if (reader == Reader::student) verdict = without_hidden_details(std::move(*verdict));
  const HandedIn& file = student.answers.at(exercise);
  return element("h2", exercise) + element("p", "Checked: " + file.file) +
         element("pre", check_text(*verdict, exercise + ".cu", graded.grading.results.answer_text(file.answer))) + "\n";
}

std::string total_sentence(const StudentGrade& grade, int possible) {
  if (grade.total) return fmt::format("{} of {} points", grade.total_text(), possible);
  if (grade.outdated_overrides.empty()) return "The checker could not judge all of this. Your instructor will.";
  return "Your files changed after your instructor had set points for them. Your instructor will look again.";
}

}  // namespace

std::string class_page(const GradedClass& graded) {
  const Assignment& assignment = graded.grading.assignment;
  const std::string facts =
      fmt::format("{}, {}, {} possible. Seed {}. Sandbox: {}.", counted(graded.grades.students.size(), "student"),
                  counted(assignment.exercises.size(), "exercise"),
                  counted(static_cast<std::uint64_t>(assignment.possible_points()), "point"), graded.grading.seed,
                  sandbox::name_of(graded.grading.mechanism));
  return whole_page(assignment.title, element("p", facts) + notices_section(graded) + mistakes_section(graded.grades) +
                                          exercises_section(graded) + students_section(graded));
}

std::string feedback_page(const GradedClass& graded, const StudentGrade& grade, Reader reader) {
  const Assignment& assignment = graded.grading.assignment;
  const Student& student = *grade.student;
  std::string body = element("p", total_sentence(grade, assignment.possible_points()));
  if (reader == Reader::instructor) body += element("p", "Not for the student: this page shows hidden cases.");
  if (!grade.total_remark.empty()) body += element("p", "The total was " + grade.total_remark);
  if (!student.lateness.empty()) body += element("p", "Late: " + student.lateness);
  std::string rows;
  std::string details;
  for (std::size_t index = 0; index < grade.marks.size(); ++index) {
    const Exercise& exercise = assignment.exercises[index];
    const Mark& mark = grade.marks[index];
    rows += fmt::format("<tr>{}{}<td>{}</td>{}</tr>\n", element("td", exercise.name), mark_cell(mark, exercise.points),
                        exercise.points, lines_cell(mark.score.explanation));
    details += exercise_feedback(graded, student, exercise.name, reader);
  }
  std::vector<std::string> unused;
  for (const FileNote& note : student.files) {
    if (note.deserves_a_look()) unused.push_back(note.file + ": " + note.reason);
  }
  if (!unused.empty()) details += "<h2>Files that were not graded</h2>\n" + bullet_list(unused);
  return whole_page(assignment.title + ": " + student.label,
                    body + table_of({"Exercise", "Points", "Possible", "Why"}, rows) + details);
}

}  // namespace memlings::classroom
