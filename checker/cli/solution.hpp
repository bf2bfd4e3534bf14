#pragma once
#include "judge/session.hpp"
#include "output/terminal/page.hpp"

namespace memlings {

/// The reference solution, with the lines marked in which the student's file differs.
void write_solution(Page& page, const Session& session, const Exercise& exercise);

/// Throws `UsageError` in a handout.
void require_solution(const Exercise& exercise);

}  // namespace memlings
