#include <cmath>

#include "classroom/exports/gradebook.hpp"
#include "support/errors.hpp"
#include "tests/fuzz/targets.hpp"

namespace memlings::fuzz {
namespace {

using namespace classroom;

constexpr int possible_points = 10;

Intake class_from(Layout layout) {
  return {layout, {{"ann_1001", "ann", "1001"}, {"bo_1002", "bo", "1002"}, {"lab-cy", "", "cy"}}};
}

void fill_in(const Sheet& sheet) {
  const Gradebook gradebook(sheet, "", "lab");
  for (const Layout layout : all_layouts) {
    Intake intake = class_from(layout);
    gradebook.add_worksheet_facts(intake);
    ClassGrades grades;
    for (const Student& student : intake.students) grades.students.push_back({.student = &student, .total = 7.5});
    grades.students.at(1).total.reset();
    const Upload upload = gradebook.filled(intake, grades, possible_points, {});
    const std::size_t rows = upload.filled_count + upload.held_back.size() + upload.conflicts.size();
    insist(rows + upload.only_in_download.size() >= intake.students.size(), "an upload accounts for each student");
    insist(rows + upload.only_in_gradebook.size() < sheet.rows.size(), "no row is used twice");
    insist(std::isfinite(upload.scaled_to.value_or(0)), "scores are scaled to a number");
  }
}

void apply_as_overrides(const Sheet& sheet) {
  const Assignment assignment{.exercises = {{.name = "pin_it", .points = possible_points}}};
  for (const auto& [student, by_exercise] : overrides_in(sheet, class_from(Layout::canvas), assignment)) {
    for (const auto& [exercise, set] : by_exercise) {
      insist(set.applied_to(0) >= 0 && set.applied_to(0) <= possible_points,
             "an override gives no more than is possible");
    }
  }
}

}  // namespace

std::string sheets_target(std::string_view input) {
  try {
    const Sheet sheet = parse_sheet(input, "sheet.csv");
    insist(sheet.bytes() == input, "a sheet is written back byte for byte");
    if (sheet.column_named("reason")) {
      apply_as_overrides(sheet);
    } else {
      fill_in(sheet);
    }
    return "";
  } catch (const UsageError& error) {
    return error.what();
  }
}

}  // namespace memlings::fuzz
