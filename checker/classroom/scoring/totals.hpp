#pragma once
#include "classroom/scoring/grades.hpp"

namespace memlings::classroom {

/// From the checker's `marks` to a total, in this order: overrides of exercises, points by hand, the late penalty, and
/// overrides of the total. A member's overrides follow their group's.
void add_up(StudentGrade& grade, const Assignment& assignment, const Overrides& overrides);

}  // namespace memlings::classroom
