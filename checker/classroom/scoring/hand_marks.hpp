// `by-hand.csv`, in which a person gives the points of the assignment's parts `by_hand`.
#pragma once
#include "classroom/scoring/overrides.hpp"

namespace memlings::classroom {

constexpr char hand_marks_name[] = "by-hand.csv";

/// Adds the sheet's points to `overrides`, and to the sheet an empty row for each student and part that has none.
/// Throws `UsageError` with the line.
void take_hand_marks(Sheet& sheet, const Intake& intake, const Assignment& assignment, Overrides& overrides);

/// The same for the folder's file. Rows are only ever added to it, and the rest stays byte for byte.
void read_hand_marks(const ResultsFolder& results, const Intake& intake, const Assignment& assignment,
                     Overrides& overrides);

}  // namespace memlings::classroom
