#pragma once
#include <map>
#include <string>
#include <vector>

#include "classroom/scoring/checks.hpp"

namespace memlings::classroom {

/// By exercise, a fingerprint of all that a verdict rests on besides the answer.
using Conditions = std::map<std::string, std::string>;

Conditions conditions_of(const Grading& grading);

/// If an exercise's conditions are no longer as `before`, forgets its verdicts among `tasks`, and throws `ToolError`.
void forget_if_changed(const Grading& grading, const Conditions& before, const std::vector<CheckTask>& tasks);

}  // namespace memlings::classroom
