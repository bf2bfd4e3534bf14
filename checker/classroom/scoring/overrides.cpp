#include "classroom/scoring/overrides.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "classroom/text_forms.hpp"
#include "course/suggestion.hpp"
#include "course/toml_table.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace memlings::classroom {
namespace {

constexpr std::string_view format_remark = "# memlings overrides format ";

const Student& student_in(const Sheet& sheet, const SheetRow& row, const std::string& typed, const Intake& intake) {
  std::vector<std::string> labels;
  std::vector<const Student*> near;
  for (const Student& student : intake.students) {
    // A label that was copied from grades.csv may bring its guard against formulas.
    if (student.label == typed || "'" + student.label == typed) return student;
    labels.push_back(student.label);
    for (const std::string* name : {&student.label, &student.name, &student.id}) {
      if (name->empty() || plain_letters(*name) != plain_letters(typed)) continue;
      near.push_back(&student);
      break;
    }
  }
  if (near.size() > 1) {
    sheet.refuse(row, fmt::format("`{}` may be `{}` or `{}`; write it as grades.csv does", typed, near[0]->label,
                                  near[1]->label));
  }
  if (near.empty()) sheet.refuse(row, fmt::format("no student is called `{}`{}", typed, did_you_mean(typed, labels)));
  return *near.front();
}

int most_points_of(const Sheet& sheet, const SheetRow& row, const std::string& name, const Assignment& assignment) {
  std::vector<std::string> names{whole_assignment};
  for (const Exercise& exercise : assignment.exercises) {
    if (exercise.name == name) return exercise.points;
    names.push_back(exercise.name);
  }
  if (name == whole_assignment) return assignment.possible_points();
  sheet.refuse(row, fmt::format("`{}` is no exercise of this assignment{}", name, did_you_mean(name, names)));
}

void refuse_newer_format(const Sheet& sheet) {
  const std::string first = sheet.rows.front().cell(0);
  if (first.starts_with(format_remark) && number_in(first.substr(format_remark.size())).value_or(0) > file_format) {
    sheet.refuse(sheet.rows.front(), "this format needs a newer memlings");
  }
}

}  // namespace

Overrides overrides_in(const Sheet& sheet, const Intake& intake, const Assignment& assignment) {
  refuse_newer_format(sheet);
  const auto column = [&](const char* heading) {
    const std::optional<std::size_t> found = sheet.column_named(heading);
    if (found) return *found;
    sheet.refuse(
        sheet.rows[sheet.header],
        fmt::format("the heading `{}` is missing; the four are student, exercise, points and reason", heading));
  };
  const std::size_t student_column = column("student");
  const std::size_t exercise_column = column("exercise");
  const std::size_t points_column = column("points");
  const std::size_t reason_column = column("reason");
  Overrides overrides;
  for (std::size_t index = sheet.header + 1; index < sheet.rows.size(); ++index) {
    const SheetRow& row = sheet.rows[index];
    if (joined(row.cells, "").empty() || row.cell(0).starts_with("# ") || row.cells == sheet.headings()) continue;
    const std::string typed_name = row.cell(student_column);
    const Student& student = student_in(sheet, row, typed_name, intake);
    std::string exercise = folded_name(row.cell(exercise_column));
    if (exercise.ends_with(".cu")) exercise.erase(exercise.rfind('.'));
    const int most = most_points_of(sheet, row, exercise, assignment);
    const std::optional<double> points = number_in(row.cell(points_column));
    if (!points || *points > most) {
      sheet.refuse(row,
                   fmt::format("the points must be a number from 0 to {}, not `{}`", most, row.cell(points_column)));
    }
    // A comma that was typed without quotes spills over: harmlessly from the reason, but not from "7,5".
    std::string reason = row.cell(reason_column);
    const bool has_spilled = row.cells.size() > sheet.headings().size() && !row.cells.back().empty();
    if (sheet.separator == ',' && is_digits(row.cell(points_column + 1)) &&
        (has_spilled || reason_column == points_column + 1)) {
      sheet.refuse(row, "a number follows the points; write a fraction with a dot, as in 7.5");
    }
    for (std::size_t extra = sheet.headings().size(); has_spilled && extra < row.cells.size(); ++extra) {
      reason += ", " + row.cells[extra];
    }
    if (!overrides[student.label].emplace(exercise, Override{*points, reason}).second) {
      sheet.refuse(row, fmt::format("an earlier row has already set `{}` for `{}`", exercise, student.label));
    }
  }
  return overrides;
}

Overrides read_overrides(const ResultsFolder& results, const Intake& intake, const Assignment& assignment) {
  const std::filesystem::path file = results.root() / "overrides.csv";
  if (!std::filesystem::exists(std::filesystem::symlink_status(file))) {
    write_file_atomically(file, fmt::format("{}{}\nstudent,exercise,points,reason\n", format_remark, file_format));
  }
  std::error_code broken_link;
  if (std::filesystem::file_size(file, broken_link) == 0) return {};
  // Excel saves plain CSV in the computer's own code page, and a row or two are too little to detect it by.
  return overrides_in(read_sheet(file), intake, assignment);
}

}  // namespace memlings::classroom
