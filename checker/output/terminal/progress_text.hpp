#pragma once
#include <string>

#include "sim/execution/execution.hpp"

namespace memlings {

/// One line for a run that is busy. What matters most comes first, since a narrow terminal cuts the rest off.
std::string progress_text(const RunProgress& progress);

}  // namespace memlings
