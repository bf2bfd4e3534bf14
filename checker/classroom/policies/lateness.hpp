#pragma once
#include "classroom/intake/intake.hpp"

namespace memlings::classroom {

/// Sets each attempt's `days_late` and `lateness`, and chooses the attempt that counts, unless that is the best one.
/// Throws `UsageError` if there is a penalty, and nothing shows for anybody whether it applies.
void settle_lateness(Intake& intake, const Assignment& assignment);

/// Makes `student` the attempt with that index, where `earlier_attempts.size()` is the last, and says so in its
/// `attempt_remark`. It leaves no other attempts. `most_points`, if they are known, are those of each.
void count_attempt(Student& student, std::size_t index, AttemptChoice choice,
                   const std::vector<double>& most_points = {});

}  // namespace memlings::classroom
