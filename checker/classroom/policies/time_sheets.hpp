// The sheets of times and of extensions. `docs/policies.md` describes their columns.
#pragma once
#include "classroom/exports/sheet.hpp"
#include "classroom/intake/intake.hpp"

namespace memlings::classroom {

/// Of either kind.
Sheet read_times_sheet(const std::filesystem::path& path);

/// These two throw `UsageError` with the line. A row that names nobody in the download goes into `intake.doubts`.
/// This one sets `extended_due`: a member's extension is the group's.
void add_extensions(Intake& intake, const Sheet& sheet, const Assignment& assignment);
/// Sets `handed_in` where the download has no time: a student's last row, and the earliest of a group's members.
void add_times(Intake& intake, const Sheet& sheet, const Assignment& assignment);

}  // namespace memlings::classroom
