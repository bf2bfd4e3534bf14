#include "classroom/policies/time_sheets.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "classroom/policies/directory.hpp"
#include "classroom/text_forms.hpp"

namespace memlings::classroom {
namespace {

const std::vector<std::string>& hand_in_headings() {
  static const std::vector<std::string> headings{
      "handed in", "submitted", "submitted_at", "submission time", "submission date", "date submitted",
      "time",      "timestamp", "date"};
  return headings;
}

/// One column of times, which are read as the platform's clock shows them.
class TimeColumn {
 public:
  TimeColumn(const Sheet& sheet, std::optional<std::size_t> column, Moment moment, const LatePolicy& policy)
      : sheet_(sheet), column_(column), moment_(moment), policy_(policy), order_(policy.date_order) {
    // A date such as 3/14/2026 settles the order for all.
    for (const SheetRow* row : sheet.data_rows()) {
      const bool has_day_first = parse_time(typed_in(*row), moment, DateOrder::day_first).has_value();
      const bool has_month_first = parse_time(typed_in(*row), moment, DateOrder::month_first).has_value();
      if (order_ == DateOrder::unknown && has_day_first != has_month_first) {
        order_ = has_day_first ? DateOrder::day_first : DateOrder::month_first;
      }
    }
  }

  /// Nothing for an empty cell.
  std::optional<TypedTime> time_in(const SheetRow& row) const {
    const std::string typed = typed_in(row);
    if (typed.empty() || typed == "-") return std::nullopt;
    std::optional<TypedTime> time = parse_time(typed, moment_, order_);
    if (!time && order_ == DateOrder::unknown && parse_time(typed, moment_, DateOrder::day_first)) {
      sheet_.refuse(row, fmt::format(R"(`{}` may have the day or the month first; add date_order = "day-first" or )"
                                     R"("month-first" to the assignment's [late] table)",
                                     typed));
    }
    if (!time)
      sheet_.refuse(row, fmt::format("`{}` is no time, or not in this sheet's form; write 2026-03-01 23:59", typed));
    if (!time->utc_offset_seconds) return time;
    if (!policy_.utc_offset_seconds) {
      sheet_.refuse(
          row, fmt::format(R"(`{}` has a time zone, so `due` needs one too, as in "2026-03-01 23:59 -05:00")", typed));
    }
    time->time = later_by(time->time, *policy_.utc_offset_seconds - *time->utc_offset_seconds);
    return time;
  }

 private:
  /// "Mar 1, 2026" without quotes spills over from the last column.
  std::string typed_in(const SheetRow& row) const { return column_ ? sheet_.cell_with_spill(row, *column_) : ""; }

  const Sheet& sheet_;
  std::optional<std::size_t> column_;
  Moment moment_;
  const LatePolicy& policy_;
  DateOrder order_;
};

/// Nothing, and a doubt, for somebody who may not have handed anything in yet.
std::optional<Person> person_or_doubt(const Directory& directory, const Sheet& sheet, const SheetRow& row,
                                      Intake& intake) {
  const std::vector<std::string> names = names_in(sheet, row);
  if (names.empty()) sheet.refuse(row, "this row names no student");
  const std::optional<Person> person = directory.person_in(sheet, row);
  if (!person) {
    intake.doubts.push_back(
        {fmt::format("{}:{}: in the download, {}", sheet.file, row.line, directory.nobody_called(names.front()))});
  }
  return person;
}

std::optional<std::string> due_after_days(const Sheet& sheet, const SheetRow& row, const std::string& due) {
  constexpr double most_days = 10'000;  // More is a date that a spreadsheet has saved as a number.
  const std::optional<std::size_t> column = sheet.column_named("days");
  if (!column || row.cell(*column).empty()) return std::nullopt;
  const std::string typed = sheet.cell_with_spill(row, *column);
  const std::optional<double> days = typed == row.cell(*column) ? number_in(typed) : std::nullopt;
  if (!days || *days > most_days) sheet.refuse(row, fmt::format("`{}` is no number of days", typed));
  return later_by(due, static_cast<std::int64_t>(*days * seconds_a_day));
}

}  // namespace

Sheet read_times_sheet(const std::filesystem::path& path) {
  return read_sheet(path, identity_headings());
}

void add_extensions(Intake& intake, const Sheet& sheet, const Assignment& assignment) {
  sheet.required_column(identity_headings());
  sheet.required_column({"due", "days"});
  const Directory directory(intake, assignment.title);
  const TimeColumn dates(sheet, sheet.column_named("due"), Moment::deadline, assignment.late);
  std::set<Person> seen;
  std::map<const Student*, std::string> dues;
  for (const SheetRow* row : sheet.data_rows()) {
    const std::optional<TypedTime> date = dates.time_in(*row);
    const std::optional<std::string> after_days = due_after_days(sheet, *row, assignment.due);
    if (date && after_days) sheet.refuse(*row, "give `due` or `days`, not both");
    if (!date && !after_days) sheet.refuse(*row, "this row has nothing under `due` or `days`");
    const std::string due = date ? date->time : after_days.value_or("");
    if (due < assignment.due) {
      sheet.refuse(*row, fmt::format("{} is no extension, as the work is due at {}", due, assignment.due));
    }
    const std::optional<Person> person = person_or_doubt(directory, sheet, *row, intake);
    if (!person) continue;
    if (!seen.insert(*person).second) {
      sheet.refuse(*row, fmt::format("an earlier row has already given `{}` an extension", person->label()));
    }
    dues[person->student] = std::max(dues[person->student], due);
  }
  for (Student& student : intake.students) student.extended_due = dues[&student];
}

void add_times(Intake& intake, const Sheet& sheet, const Assignment& assignment) {
  sheet.required_column(identity_headings());
  const Directory directory(intake, assignment.title);
  const TimeColumn column(sheet, sheet.required_column(hand_in_headings()), Moment::hand_in, assignment.late);
  std::map<Person, std::string> last_times;
  for (const SheetRow* row : sheet.data_rows()) {
    const std::optional<TypedTime> time = column.time_in(*row);
    const std::optional<Person> person = time ? person_or_doubt(directory, sheet, *row, intake) : std::nullopt;
    if (!time || !person) continue;
    if (const std::string& due = person->student->due(assignment);
        !time->has_time_of_day && !due.ends_with("23:59:59")) {
      sheet.refuse(*row, fmt::format("the date needs its time of day, as the work is due at {}", due));
    }
    last_times[*person] = std::max(last_times[*person], time->time);
  }
  std::map<const Student*, std::string> times;
  for (const auto& [person, time] : last_times) {
    std::string& earliest = times.try_emplace(person.student, time).first->second;
    earliest = std::min(earliest, time);
  }
  const bool has_own_times = intake.layout == Layout::blackboard || intake.layout == Layout::brightspace;
  for (Student& student : intake.students) {
    if (times.contains(&student) && (student.handed_in.empty() || !has_own_times))
      student.handed_in = times.at(&student);
  }
}

}  // namespace memlings::classroom
