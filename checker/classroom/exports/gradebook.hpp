#pragma once
#include "classroom/exports/roster.hpp"
#include "classroom/results/upload_history.hpp"
#include "classroom/scoring/grades.hpp"

namespace memlings::classroom {

/// One column of a gradebook with the scores filled in, beside those that say who a row is.
struct Upload {
  /// Somebody whose score is in it.
  struct Recipient {
    const StudentGrade* grade = nullptr;
    std::string id;  ///< Their row's.
  };

  std::string file_name;  ///< "upload.csv", or "upload.xls" if the export was named so.
  std::string bytes;
  std::string column;
  std::size_t filled_count = 0;
  std::optional<double> scaled_to;  ///< The column's maximum, if that is not the assignment's.
  std::vector<std::string> only_in_gradebook;
  std::vector<std::string> only_in_download;
  std::vector<std::string> held_back;  ///< Each with the reason.
  std::vector<std::string> conflicts;  ///< Held back too, as the cell has a score that no earlier upload held.
  UploadHistory history;               ///< With this upload.
  Layout platform = Layout::folders;
  std::vector<Recipient> recipients;
  std::vector<std::string> capped;  ///< Those whose bonus points the platform would not take.
};

/// A sheet that a platform has exported, or any table with a row for each student.
class Gradebook {
 public:
  /// The lines of a comment on a grade.
  using Commenter = std::function<std::vector<std::string>(const StudentGrade&)>;

  /// `column` may be empty if the sheet leaves no doubt. Throws `UsageError` with the columns to choose from.
  Gradebook(Sheet sheet, const std::string& column, const std::string& assignment_title);

  /// The column's, if the sheet gives one. Throws `UsageError` if it is no plain number: scores are scaled to it.
  std::optional<double> maximum(Layout download) const;
  /// Moodle shows times, lateness and the members of groups in its worksheet alone.
  void add_worksheet_facts(Intake& intake) const;
  /// Moodle's "Feedback comments". Throws `UsageError` if there is none.
  std::size_t comment_column() const;
  /// Other columns and rows that get no score are left out, since uploading them could undo a change made on the
  /// platform.
  Upload filled(const Intake& intake, const ClassGrades& grades, int possible_points, UploadHistory history,
                const Commenter& commenter = {}) const;

 private:
  struct Filling;

  std::vector<std::size_t> score_columns() const;
  std::size_t choose_column(const std::string& column) const;
  Roster roster() const;
  RowMatches rows_of(const Intake& intake) const;
  std::set<std::size_t> upload_columns(const RowMatches& matches) const;
  double maximum_in(const SheetRow& row, const std::string& text) const;
  bool has_decimal_comma() const;
  bool holds_moodle_times(std::size_t column) const;

  Sheet sheet_;
  Layout platform_;
  std::string assignment_title_;
  std::size_t column_;
};

}  // namespace memlings::classroom
