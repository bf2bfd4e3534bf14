#pragma once
#include "classroom/exports/sheet.hpp"
#include "classroom/intake/intake.hpp"

namespace memlings::classroom {

/// A roster with a row for each student, and their group in a column.
Sheet read_groups_sheet(const std::filesystem::path& path);

/// Gives each group's submission its `members`. That submission is named after the group, or after one of them. What
/// is in doubt goes into `intake.doubts`. Throws `UsageError` with the line.
void add_groups(Intake& intake, const Sheet& roster, const std::string& assignment_title);

/// Makes the members' labels unique in the class, and gives each a `folder`.
void name_members(Intake& intake);

}  // namespace memlings::classroom
