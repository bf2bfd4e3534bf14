#pragma once
#include "classroom/exports/sheet.hpp"
#include "classroom/intake/intake.hpp"

namespace memlings::classroom {

/// Points that a person has set, or by which they have changed a score.
struct Override {
  enum class Kind { absolute, more_points, more_percent };

  double points = 0;  ///< Negative to take some away.
  std::string reason;
  bool is_outdated = false;  ///< The files that it was written for have changed; see `OverrideTies`.
  Kind kind = Kind::absolute;
  std::string place;  ///< "overrides.csv:3".

  /// Never below 0.
  double applied_to(double earned) const;
  /// "7.5", "-2.5" or "+10%".
  std::string text() const;
};

/// By `Person::key`, then by the name of an exercise or of a part by hand, or `whole_assignment`.
using Overrides = std::map<std::string, std::map<std::string, Override>>;

/// Throws `UsageError`, with the line, for any row that cannot be applied.
Overrides overrides_in(const Sheet& sheet, const Intake& intake, const Assignment& assignment);

/// Reads the folder's `overrides.csv`. If there is none, writes one with no rows.
Overrides read_overrides(const ResultsFolder& results, const Intake& intake, const Assignment& assignment);

/// The text of a row's last column, after its points. Refuses the row if a decimal comma has split those.
std::string remark_after_points(const Sheet& sheet, const SheetRow& row, std::size_t points_column,
                                std::size_t remark_column);

}  // namespace memlings::classroom
