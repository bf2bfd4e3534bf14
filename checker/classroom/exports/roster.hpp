#pragma once
#include <set>

#include "classroom/exports/sheet.hpp"
#include "classroom/intake/intake.hpp"

namespace memlings::classroom {

/// Which rows of a gradebook get which submission's score.
struct RowMatches {
  /// For each student their row, for a group its members' rows, and none if that is in doubt.
  std::vector<std::vector<std::size_t>> rows;
  std::set<std::size_t> identity_columns;  ///< Those that say who a row is.
  bool has_groups = false;
  std::set<std::size_t> groups;                      ///< The students that the sheet's own groups are named after.
  std::map<const Member*, std::size_t> member_rows;  ///< Of the students' `members`, unless it is in doubt.
};

/// The people in a gradebook. Ids and names are compared whole, never in part.
class Roster {
 public:
  /// `sheet` must outlive it.
  Roster(const Sheet& sheet, Layout platform, std::size_t first_score_column);

  bool is_student_row(std::size_t index) const;
  const std::vector<std::size_t>& student_rows() const { return student_rows_; }
  std::string id_in(const SheetRow& row) const;
  /// As a message names them.
  std::string person_in(const SheetRow& row) const;
  std::size_t name_column() const { return sheet_.column_named("Full name").value_or(1); }
  /// Cloned repositories may start with one of the assignment's `titles`.
  RowMatches match(const Intake& intake, const std::vector<std::string>& titles) const;

 private:
  using Rows = std::vector<std::size_t>;
  struct Places;
  struct NameIndex;

  std::set<std::size_t> known_identity_columns() const;
  NameIndex index_names(std::optional<std::size_t> group_column) const;
  Rows rows_with_id(const Student& student) const;
  std::optional<std::size_t> group_column(const Intake& intake) const;
  /// The members, by the name that their group has in a download. None where two groups have the same.
  std::map<std::string, Rows> groups_in(std::size_t column) const;

  const Sheet& sheet_;
  Layout platform_;
  std::size_t first_score_column_;
  std::size_t id_column_;
  std::multimap<std::string, std::size_t> rows_by_id_;
  Rows student_rows_;
};

/// "1001" for "Participant 1001".
std::string trailing_digits(const std::string& text);

}  // namespace memlings::classroom
