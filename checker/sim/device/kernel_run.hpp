#pragma once
#include "sim/device/context.hpp"

namespace memlings {

/// Runs a launch on its device and returns its simulated seconds. A fault is left in `context.fault`.
double run_kernel(Context& context, const LaunchWork& work, const Operation& operation,
                  std::deque<Footprint>& footprints);

}  // namespace memlings
