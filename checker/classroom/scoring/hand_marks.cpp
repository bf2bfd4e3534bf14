#include "classroom/scoring/hand_marks.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "classroom/policies/directory.hpp"
#include "course/suggestion.hpp"
#include "support/text.hpp"

namespace memlings::classroom {
namespace {

const HandPart* part_called(const std::string& name, const Assignment& assignment) {
  const auto found = std::ranges::find_if(assignment.by_hand, [&](const HandPart& part) {
    return folded_name(part.name) == folded_name(name) || "'" + part.name == name;
  });
  return found == assignment.by_hand.end() ? nullptr : &*found;
}

}  // namespace

void take_hand_marks(Sheet& sheet, const Intake& intake, const Assignment& assignment, Overrides& overrides) {
  const std::size_t student_column = sheet.required_column({"student"});
  const std::size_t part_column = sheet.required_column({"part"});
  const std::size_t points_column = sheet.required_column({"points"});
  const std::size_t comment_column = sheet.required_column({"comment"});
  const Directory directory(intake, assignment.title);
  std::set<std::pair<Person, const HandPart*>> present;
  std::set<std::pair<std::string, const HandPart*>> present_names;  // A group may be called like a member.
  for (const SheetRow* row : sheet.data_rows()) {
    const std::optional<Person> person = directory.find(row->cell(student_column), sheet, *row);
    const HandPart* const part = part_called(row->cell(part_column), assignment);
    if (person) present.emplace(*person, part);
    present_names.emplace(row->cell(student_column), part);
    const std::string typed = row->cell(points_column);
    if (typed.empty()) continue;
    if (!person) sheet.refuse(*row, directory.nobody_called(row->cell(student_column)));
    if (part == nullptr) {
      sheet.refuse(*row, fmt::format("`{}` is not in the assignment's [by_hand] table", row->cell(part_column)));
    }
    const std::optional<double> points = number_in(typed);
    if (!points || *points > part->points) {
      sheet.refuse(*row, fmt::format("the points must be a number from 0 to {}, not `{}`", part->points, typed));
    }
    const Override mark{.points = *points,
                        .reason = remark_after_points(sheet, *row, points_column, comment_column),
                        .place = fmt::format("{}:{}", sheet.file, row->line)};
    if (!overrides[person->key()].emplace(part->name, mark).second) {
      sheet.refuse(*row, fmt::format("an earlier row has already set `{}` for `{}`", part->name, person->label()));
    }
  }
  for (const Student& student : intake.students) {
    for (const HandPart& part : assignment.by_hand) {
      const auto has_row = [&](const Member& member) { return present.contains({{&student, &member}, &part}); };
      const bool is_each_listed = !student.members.empty() && std::ranges::all_of(student.members, has_row);
      const std::string& name = student.has_own_label() ? student.label : student.group;
      if (is_each_listed || present.contains({{&student}, &part}) || present_names.contains({name, &part})) continue;
      std::vector<std::string> cells(sheet.headings().size());
      cells[student_column] = name;
      cells[part_column] = part.name;
      if (const std::optional<std::size_t> column = sheet.column_named("of"))
        cells[*column] = std::to_string(part.points);
      sheet.append(cells);
    }
  }
}

void read_hand_marks(const ResultsFolder& results, const Intake& intake, const Assignment& assignment,
                     Overrides& overrides) {
  if (assignment.by_hand.empty()) return;
  const std::filesystem::path file = results.root() / hand_marks_name;
  const bool is_new = !std::filesystem::exists(std::filesystem::symlink_status(file));
  // With the mark, Excel reads UTF-8 and saves it again.
  Sheet sheet = is_new ? parse_sheet("\uFEFFstudent,part,of,points,comment\r\n", file) : read_sheet(file);
  const std::size_t row_count = sheet.rows.size();
  take_hand_marks(sheet, intake, assignment, overrides);
  if (sheet.rows.size() > row_count) write_file_durably(std::filesystem::weakly_canonical(file), sheet.bytes());
}

}  // namespace memlings::classroom
