#pragma once
#include "sim/execution/execution.hpp"

namespace memlings {

/// The default limits, with those on work, time and output multiplied by `budget`.
Limits run_limits(double budget);
/// The default limits without those on work and computing time, for a user who can stop the run.
Limits attended_run_limits();

/// What the run of a whole program comes to. A limit means no verdict, unless an error was found before it.
Verdict verdict_of_run(Execution execution, double budget);

}  // namespace memlings
