#pragma once
#include "sim/device/context.hpp"

namespace memlings {

Engine engine_for(const StreamWork& work);

/// Does an operation's work, notes what it touches, and returns how many simulated seconds it took.
double run_work(Context& context, Operation& operation, std::deque<Footprint>& footprints);

}  // namespace memlings
