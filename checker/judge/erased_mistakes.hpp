// The optimiser may erase the use of a local that nothing wrote, or an overrun of a local array. A program that fails
// for no reason that a rule saw is therefore built with `-G` and run once more. That names a cause, and fails nothing.
#pragma once
#include <vector>

#include "sim/execution/execution.hpp"

namespace memlings {

/// Whether a whole program's failure is unexplained, and its run short enough to be repeated.
bool is_unexplained_failure(const Execution& execution);

/// Whether there is a trace of such a mistake: a result that is not a number, or a kernel that stores nothing.
bool shows_erased_work(const Execution& execution);

/// Those of an unoptimised run's findings that the optimiser can hide.
std::vector<Finding> erased_mistakes(std::vector<Finding> findings);

}  // namespace memlings
