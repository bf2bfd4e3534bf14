#pragma once
#include "classroom/exports/sheet.hpp"
#include "classroom/intake/intake.hpp"

namespace memlings::classroom {

/// In place of an exercise, it sets the student's total.
constexpr char whole_assignment[] = "total";

/// Points that a person has set.
struct Override {
  double points = 0;
  std::string reason;
  bool is_outdated = false;  ///< The files that it was written for have changed; see `OverrideTies`.
};

/// By the student's label, then by exercise.
using Overrides = std::map<std::string, std::map<std::string, Override>>;

/// Throws `UsageError`, with the line, for any row that cannot be applied.
Overrides overrides_in(const Sheet& sheet, const Intake& intake, const Assignment& assignment);

/// Reads the folder's `overrides.csv`. If there is none, writes one with no rows.
Overrides read_overrides(const ResultsFolder& results, const Intake& intake, const Assignment& assignment);

}  // namespace memlings::classroom
