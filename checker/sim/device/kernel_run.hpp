#pragma once
#include "sim/device/card.hpp"

namespace memlings {

/// Runs a launch on the card and returns its simulated seconds. A fault is left in `card.fault`.
double run_kernel(Card& card, const LoadedKernel& kernel, const ptx::Launch& launch, const Operation& operation,
                  std::deque<Footprint>& footprints);

}  // namespace memlings
