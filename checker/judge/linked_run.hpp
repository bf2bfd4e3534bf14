#pragma once
#include "compile/executable.hpp"
#include "sim/execution/execution.hpp"

namespace memlings {

/// Runs `executable` as `request` says. All paths in the result are spelled as the user spelled them.
Execution run_linked(const Toolchain& toolchain, const Executable& executable, ExecutionRequest request);

/// The verdict on code that was not compiled or linked.
Verdict refused_verdict(const Refusal& refusal);

}  // namespace memlings
