#include "classroom/exports/gradebook.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "classroom/text_forms.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace memlings::classroom {
namespace {

/// "Lab 1" for Canvas's "Lab 1 (2001)" and for Blackboard's "Lab 1 [Total Pts: 100 Score] |3001".
std::string heading_title(const std::string& heading, Layout platform) {
  const std::size_t end = heading.rfind(platform == Layout::canvas ? " (" : " [");
  if (end == not_found) return heading;
  const bool has_canvas_id = heading.ends_with(')') && is_digits(heading.substr(end + 2, heading.size() - end - 3));
  return has_canvas_id || platform == Layout::blackboard ? heading.substr(0, end) : heading;
}

Layout platform_of(const Sheet& sheet) {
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
    const bool has_titles = platform_ == Layout::canvas || platform_ == Layout::blackboard;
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

void Gradebook::note_lateness(Intake& intake) const {
  const std::optional<std::size_t> status = sheet_.column_named("Status");
  if (platform_ != Layout::moodle || !status) return;
  const RowMatches matches = rows_of(intake);
  for (std::size_t index = 0; index < matches.rows.size(); ++index) {
    for (const std::size_t row : matches.rows[index]) {
      const std::string text = sheet_.rows[row].cell(*status);
      if (contains(text, " late")) intake.students[index].lateness = text;
    }
  }
}

std::set<std::size_t> Gradebook::upload_columns(const RowMatches& matches) const {
  std::set<std::size_t> columns = matches.identity_columns;
  columns.insert(column_);
  if (platform_ != Layout::moodle) return columns;
  // Moodle refuses a worksheet without this one. Under a translated heading, its cells tell.
  if (const std::optional<std::size_t> modified = sheet_.column_named("Last modified (grade)")) {
    columns.insert(*modified);
    return columns;
  }
  const std::vector<std::size_t> rows = roster().student_rows();
  for (std::size_t column = column_ + 1; column < sheet_.headings().size(); ++column) {
    const auto has_time = [&](std::size_t row) { return is_moodle_time(sheet_.rows[row].cell(column)); };
    if (std::all_of(rows.begin(), rows.end(), has_time)) columns.insert(column);
  }
  return columns;
}

/// Decides row by row what an upload may hold.
struct Gradebook::Filling {
  Upload& upload;
  double scale = 1;
  std::string export_print;

  /// `person` is the student or a member of their group, and `present` what their cell holds.
  std::optional<std::string> score_for(const StudentGrade& grade, const std::string& person,
                                       const std::string& present) {
    const auto hold_back = [&](const char* reason) {
      upload.held_back.push_back(fmt::format("{} ({})", person, reason));
      return std::nullopt;
    };
    if (!grade.outdated_overrides.empty()) return hold_back("the files changed after the override");
    if (!grade.total) return hold_back("no verdict");
    if (grade.has_unread_work) return hold_back("could not be read");
    if (lower_case(present) == "ex") return hold_back("excused");

    const std::string score = points_text(*grade.total * scale);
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
    return score;
  }
};

Upload Gradebook::filled(const Intake& intake, const ClassGrades& grades, int possible_points,
                         UploadHistory history) const {
  Upload upload{.file_name = lower_case(sheet_.file).ends_with(".xls") ? "upload.xls" : "upload.csv",
                .column = sheet_.headings()[column_],
                .history = std::move(history)};
  Filling filling{.upload = upload, .export_print = fingerprint(sheet_.bytes())};
  if (const double most = maximum(intake.layout).value_or(0);
      most > 0 && possible_points > 0 && most != possible_points) {
    upload.scaled_to = most;
    filling.scale = most / possible_points;
  }
  const RowMatches matches = rows_of(intake);
  std::map<std::size_t, const StudentGrade*> grades_by_row;
  for (std::size_t index = 0; index < matches.rows.size(); ++index) {
    for (const std::size_t row : matches.rows[index]) grades_by_row[row] = &grades.students[index];
    if (matches.rows[index].empty()) upload.only_in_download.push_back(intake.students[index].label);
  }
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
    const std::string person = grade->student->label + (matches.has_groups ? ", " + people.person_in(row) : "");
    std::optional<std::string> score = filling.score_for(*grade, person, row.cell(column_));
    if (!score) continue;
    std::replace(score->begin(), score->end(), '.', decimal_mark);
    row.replace(column_, *score, sheet.separator);
    sheet.rows.push_back(row);
    ++upload.filled_count;
  }
  const std::set<std::size_t> columns = upload_columns(matches);
  for (std::size_t index = sheet.header; index < sheet.rows.size(); ++index) sheet.rows[index].keep_only(columns);
  upload.bytes = sheet.bytes();
  return upload;
}

}  // namespace memlings::classroom
