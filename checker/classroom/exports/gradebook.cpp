#include "classroom/exports/gradebook.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "classroom/exports/moodle_comment.hpp"
#include "classroom/policies/groups.hpp"
#include "classroom/text_forms.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace memlings::classroom {
namespace {

constexpr char brightspace_line_end[] = "End-of-Line Indicator";

/// "Lab 1" for Canvas's "Lab 1 (2001)", Blackboard's "Lab 1 [Total Pts: 100 Score] |3001", and Brightspace's
/// "Lab 1 Points Grade <Numeric MaxPoints:100>".
std::string heading_title(const std::string& heading, Layout platform) {
  if (platform == Layout::brightspace) return heading.substr(0, lower_case(heading).rfind(" points grade"));
  const std::size_t end = heading.rfind(platform == Layout::canvas ? " (" : " [");
  if (end == not_found) return heading;
  const bool has_canvas_id = heading.ends_with(')') && is_digits(heading.substr(end + 2, heading.size() - end - 3));
  return has_canvas_id || platform == Layout::blackboard ? heading.substr(0, end) : heading;
}

Layout platform_of(const Sheet& sheet) {
  if (sheet.column_named(brightspace_line_end)) return Layout::brightspace;
  if (sheet.column_named("ID") && sheet.column_named("Section")) return Layout::canvas;
  for (const std::string& heading : sheet.headings()) {
    if (contains(heading, "] |") && !trailing_digits(heading).empty()) return Layout::blackboard;
  }
  if (sheet.column_named("Username") && sheet.column_named("Last Access")) return Layout::blackboard;
  // Moodle translates its headings, but each row starts with one word and a number: "Participant 1001".
  const std::string first = sheet.header + 1 < sheet.rows.size() ? sheet.rows[sheet.header + 1].cell(0) : "";
  const bool has_participant = !trailing_digits(first).empty() && !is_digits(first) && sheet.headings().size() >= 6;
  return sheet.column_named("Identifier") || has_participant ? Layout::moodle : Layout::folders;
}

/// What a platform shows where nobody has entered a score.
bool is_vacant(const std::string& cell) {
  const std::string text = lower_case(cell);
  return text.empty() || text == "-" || text == "needs grading" || text == "in progress";
}

/// Moodle shows "-" for never, and otherwise a date that ends with the time of day.
bool is_moodle_time(const std::string& cell) {
  const std::size_t colon = cell.rfind(':');
  return cell == "-" ||
         (colon != not_found && colon > 0 && is_digits(cell.substr(colon - 1, 1) + cell.substr(colon + 1, 2)));
}

/// Null if the grade may go into an upload.
const char* reason_to_hold_back(const StudentGrade& grade) {
  if (!grade.outdated_overrides.empty()) return "the files changed after the override";
  if (grade.lacks_time) return "no time of handing in";
  if (!grade.total) return grade.awaits_hand_marks() ? "points by hand are missing" : "no verdict";
  return grade.has_unread_work ? "could not be read" : nullptr;
}

}  // namespace

Gradebook::Gradebook(Sheet sheet, const std::string& column, const std::string& assignment_title)
    : sheet_(std::move(sheet)),
      platform_(platform_of(sheet_)),
      assignment_title_(assignment_title),
      column_(choose_column(column)) {}

std::vector<std::size_t> Gradebook::score_columns() const {
  constexpr std::array words_for_grade{"grade", "score",  "points",      "bewertung", "note", "calificación",
                                       "nota",  "cijfer", "valutazione", "成绩",      "評点"};
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < sheet_.headings().size(); ++column) {
    const std::string& heading = sheet_.headings()[column];
    const bool has_titles = platform_ != Layout::moodle && platform_ != Layout::folders;
    const bool is_score = has_titles
                              ? heading_title(heading, platform_) != heading && !contains(heading, ": up to ")
                              : std::count(words_for_grade.begin(), words_for_grade.end(), squeezed(heading)) > 0;
    if (is_score) columns.push_back(column);
  }
  return columns;
}

std::size_t Gradebook::choose_column(const std::string& column) const {
  const std::vector<std::string>& headings = sheet_.headings();
  const std::string wanted = plain_letters(trimmed(column.empty() ? assignment_title_ : column));
  std::vector<std::size_t> named;
  for (std::size_t index = 0; index < headings.size(); ++index) {
    const std::string title = heading_title(headings[index], platform_);
    if (plain_letters(headings[index]) == wanted || plain_letters(title) == wanted) {
      named.push_back(index);
    }
  }
  if (named.size() == 1) return named.front();
  const std::vector<std::size_t> columns = score_columns();
  // A Moodle worksheet belongs to one assignment, whatever that is called.
  if (columns.size() == 1 && (column.empty() || platform_ == Layout::moodle)) return columns.front();
  std::vector<std::string> choices;
  choices.reserve(columns.size());
  for (const std::size_t index : columns) choices.push_back(headings[index]);
  sheet_.refuse(sheet_.rows[sheet_.header],
                fmt::format("{}; give --column, or the assignment's `gradebook_column`, one of `{}`",
                            column.empty() ? "it is not clear which column to fill"
                                           : fmt::format("no single column is called `{}`", column),
                            joined(choices.empty() ? headings : choices, "`, `")));
}

Roster Gradebook::roster() const {
  const std::vector<std::size_t> columns = score_columns();
  return {sheet_, platform_, columns.empty() ? column_ : std::min(column_, columns.front())};
}

RowMatches Gradebook::rows_of(const Intake& intake) const {
  return roster().match(intake, {assignment_title_, heading_title(sheet_.headings()[column_], platform_)});
}

double Gradebook::maximum_in(const SheetRow& row, const std::string& text) const {
  const std::optional<double> number = number_in(text);
  const bool may_be_thousands = contains(text, ",") && text.size() - text.find(',') == 4;
  if (number && !may_be_thousands) return *number;
  sheet_.refuse(row, fmt::format("the maximum of `{}` is {} `{}`; write it as a plain number, such as 1000 or 12.5",
                                 sheet_.headings()[column_], number ? "ambiguous:" : "no number:", text));
}

std::optional<double> Gradebook::maximum(Layout download) const {
  if (platform_ == Layout::brightspace) {
    // It is the first figure in "<Numeric MaxPoints:100 Weight:10>".
    const std::string& heading = sheet_.headings()[column_];
    const std::size_t colon = heading.find(':', heading_title(heading, platform_).size());
    if (colon == not_found) return std::nullopt;
    const std::string rest(trimmed(heading.substr(colon + 1)));
    return maximum_in(sheet_.rows[sheet_.header], rest.substr(0, rest.find_first_of(" >")));
  }
  if (platform_ == Layout::blackboard) {
    const std::string& heading = sheet_.headings()[column_];
    const std::size_t start = heading.find_first_of("0123456789", heading_title(heading, platform_).size());
    if (start > heading.rfind(']') || start == not_found) return std::nullopt;
    return maximum_in(sheet_.rows[sheet_.header], heading.substr(start, heading.find_first_of(" ]", start) - start));
  }
  // In a translated worksheet it is the next column. But only Moodle's download proves that this is one.
  const std::optional<std::size_t> named = sheet_.column_named("Maximum Grade");
  const bool is_translated = !sheet_.column_named("Identifier");
  const bool is_in_each_row = platform_ == Layout::moodle && (named || (is_translated && download == Layout::moodle));
  const Roster people = roster();
  bool is_above_students = true;
  for (std::size_t index = sheet_.header + 1; index < sheet_.rows.size(); ++index) {
    const SheetRow& row = sheet_.rows[index];
    const std::string cell = row.cell(is_in_each_row ? named.value_or(column_ + 1) : column_);
    is_above_students = is_above_students && !people.is_student_row(index);
    // Canvas's row may be translated, and then its place tells.
    const bool is_canvas_row = platform_ == Layout::canvas && (contains(joined(row.cells, ""), "Points Possible") ||
                                                               (is_above_students && number_in(cell)));
    if (!cell.empty() && (is_canvas_row || (is_in_each_row && !people.id_in(row).empty())))
      return maximum_in(row, cell);
  }
  return std::nullopt;
}

bool Gradebook::has_decimal_comma() const {
  for (const SheetRow& row : sheet_.rows) {
    for (const std::string& cell : row.cells) {
      if (number_in(cell) && !is_digits(cell)) return contains(cell, ",");
    }
  }
  return false;
}

void Gradebook::add_worksheet_facts(Intake& intake) const {
  if (platform_ != Layout::moodle) return;
  const std::optional<std::size_t> status_column = sheet_.column_named("Status");
  const std::optional<std::size_t> time_column = sheet_.column_named("Last modified (submission)");
  intake.has_late_marks = intake.has_late_marks || (status_column && sheet_.column_named("Identifier"));
  const RowMatches matches = rows_of(intake);
  const Roster people = roster();
  for (std::size_t index = 0; index < matches.rows.size(); ++index) {
    Student& student = intake.students[index];
    const bool needs_members = matches.groups.contains(index) && student.members.empty();
    if (needs_members) student.group = student.name;
    for (const std::size_t row_index : matches.rows[index]) {
      const SheetRow& row = sheet_.rows[row_index];
      const std::string id = people.id_in(row);
      const std::string name = row.cell(people.name_column());
      if (needs_members) student.members.push_back({name + "_" + id, {name, id}, "", row_index});
      const std::string status = status_column ? row.cell(*status_column) : "";
      if (contains(status, " late")) student.lateness = status;
      // Within an extension that was granted in Moodle, Moodle's word counts.
      if (!time_column || (contains(status, "Extension") && student.lateness.empty())) continue;
      if (const auto time = parse_time(row.cell(*time_column), Moment::hand_in)) {
        student.handed_in = std::max(student.handed_in, time->time);
      }
    }
  }
  name_members(intake);
}

bool Gradebook::holds_moodle_times(std::size_t column) const {
  return std::ranges::all_of(roster().student_rows(),
                             [&](std::size_t row) { return is_moodle_time(sheet_.rows[row].cell(column)); });
}

std::size_t Gradebook::comment_column() const {
  if (const std::optional<std::size_t> named = sheet_.column_named("Feedback comments")) return *named;
  // Under a translated heading, it is the last, and follows the time of the grade.
  const std::size_t last = sheet_.headings().size() - 1;
  const bool is_translated = platform_ == Layout::moodle && !sheet_.column_named("Identifier");
  if (is_translated && last > column_ + 1 && holds_moodle_times(last - 1) && !holds_moodle_times(last)) return last;
  sheet_.refuse(sheet_.rows[sheet_.header],
                "--comments needs Moodle's grading worksheet, from an assignment with feedback comments turned on");
}

std::set<std::size_t> Gradebook::upload_columns(const RowMatches& matches) const {
  std::set<std::size_t> columns;
  // Brightspace's import takes no names or addresses.
  for (const char* heading : {"OrgDefinedId", "Username", brightspace_line_end}) {
    if (const std::optional<std::size_t> column = sheet_.column_named(heading)) columns.insert(*column);
  }
  if (platform_ != Layout::brightspace) columns = matches.identity_columns;
  columns.insert(column_);
  if (platform_ != Layout::moodle) return columns;
  // Moodle refuses a worksheet without this one. Under a translated heading, its cells tell.
  if (const std::optional<std::size_t> modified = sheet_.column_named("Last modified (grade)")) {
    columns.insert(*modified);
    return columns;
  }
  for (std::size_t column = column_ + 1; column < sheet_.headings().size(); ++column) {
    if (holds_moodle_times(column)) columns.insert(column);
  }
  return columns;
}

/// Decides row by row what an upload may hold.
struct Gradebook::Filling {
  Upload& upload;
  double scale = 1;
  std::string export_print;
  std::optional<double> highest;  ///< That the platform takes.

  /// `person` is the student or a member of their group, and `present` what their cell holds.
  std::optional<std::string> score_for(const StudentGrade& grade, const std::string& person,
                                       const std::string& present) {
    const auto hold_back = [&](const char* reason) {
      upload.held_back.push_back(fmt::format("{} ({})", person, reason));
      return std::nullopt;
    };
    if (const char* const reason = reason_to_hold_back(grade)) return hold_back(reason);
    if (lower_case(present) == "ex") return hold_back("excused");

    const double scaled = rounded_points(grade.total.value_or(0) * scale);
    const std::string score = points_text(std::min(scaled, highest.value_or(scaled)));
    const std::optional<double> number = number_in(present);
    const std::string old_score = number ? points_text(*number) : present;
    const std::string cell = upload.column + "\n" + person;
    UploadHistory& history = upload.history;
    if (const auto old = history.unrecorded_totals.find(grade.student->label);
        old != history.unrecorded_totals.end() && !history.scores_by_cell.contains(cell)) {
      if (const std::optional<double> total = number_in(old->second))
        history.note(cell, points_text(*total * scale), "", "");
    }
    if (is_vacant(present) || history.has_written(cell, old_score, export_print)) {
      history.note(cell, score, old_score, export_print);
    } else if (old_score != score) {  // If they agree it is still the person's score, which a regrade must not change.
      upload.conflicts.push_back(
          fmt::format("{} (the gradebook has {}, and memlings gives {})", person, present, score));
      return std::nullopt;
    }
    if (highest && scaled > *highest) upload.capped.push_back(fmt::format("{} ({})", person, points_text(scaled)));
    return score;
  }
};

Upload Gradebook::filled(const Intake& intake, const ClassGrades& grades, int possible_points, UploadHistory history,
                         const Commenter& commenter) const {
  Upload upload{.file_name = lower_case(sheet_.file).ends_with(".xls") ? "upload.xls" : "upload.csv",
                .column = sheet_.headings()[column_],
                .history = std::move(history),
                .platform = platform_};
  Filling filling{.upload = upload, .export_print = fingerprint(sheet_.bytes())};
  if (const double most = maximum(intake.layout).value_or(0);
      most > 0 && possible_points > 0 && most != possible_points) {
    upload.scaled_to = most;
    filling.scale = most / possible_points;
  }
  if (platform_ == Layout::moodle) filling.highest = maximum(intake.layout);
  const RowMatches matches = rows_of(intake);
  std::map<std::size_t, const StudentGrade*> grades_by_row;
  for (const StudentGrade& grade : grades.students) {
    std::vector<std::size_t> rows;
    if (grade.member == nullptr) rows = matches.rows[static_cast<std::size_t>(grade.student - intake.students.data())];
    if (matches.member_rows.contains(grade.member)) rows = {matches.member_rows.at(grade.member)};
    for (const std::size_t row : rows) grades_by_row[row] = &grade;
    if (rows.empty()) upload.only_in_download.push_back(grade.label());
  }
  const std::optional<std::size_t> comments = commenter ? std::optional(comment_column()) : std::nullopt;
  const char decimal_mark = has_decimal_comma() ? ',' : '.';
  const Roster people = roster();
  Sheet sheet = sheet_;
  if (!people.student_rows().empty()) sheet.rows.resize(people.student_rows().front());
  for (const std::size_t index : people.student_rows()) {
    SheetRow row = sheet_.rows[index];
    const StudentGrade* const grade = grades_by_row[index];
    if (grade == nullptr) {
      upload.only_in_gradebook.push_back(people.person_in(row));
      continue;
    }
    const std::string person =
        matches.has_groups ? grade->student->label + ", " + people.person_in(row) : grade->label();
    std::optional<std::string> score = filling.score_for(*grade, person, row.cell(column_));
    if (!score) continue;
    std::replace(score->begin(), score->end(), '.', decimal_mark);
    row.replace(column_, *score, sheet.separator);
    if (comments) row.replace(*comments, with_moodle_comment(row.cell(*comments), commenter(*grade)), sheet.separator);
    sheet.rows.push_back(row);
    upload.recipients.push_back({grade, people.id_in(row)});
    ++upload.filled_count;
  }
  std::set<std::size_t> columns = upload_columns(matches);
  if (comments) columns.insert(*comments);
  for (std::size_t index = sheet.header; index < sheet.rows.size(); ++index) sheet.rows[index].keep_only(columns);
  upload.bytes = sheet.bytes();
  return upload;
}

}  // namespace memlings::classroom
