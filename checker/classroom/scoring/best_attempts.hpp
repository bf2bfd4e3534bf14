#pragma once
#include "classroom/scoring/checks.hpp"

namespace memlings::classroom {

/// The class with each attempt that may still count as a student of its own, for `plan_checks`.
Intake every_attempt(const Intake& intake);

/// Once those are checked, makes each student the attempt that earns most from the checker, after the late penalty.
void count_best_attempts(Intake& intake, const Grading& grading, const CheckPlan& plan);

}  // namespace memlings::classroom
