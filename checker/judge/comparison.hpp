#pragma once
#include <optional>
#include <vector>

#include "sim/execution/execution.hpp"

namespace memlings {

/// A `wrong-result` finding, with no place, about the first output that differs by more than the expected one's
/// tolerance.
std::optional<Finding> compare_outputs(const std::vector<Output>& expected, const std::vector<Output>& actual);

/// Whether the last output is the driver's proof that its case ran to the end.
bool reached_end_of_case(const Execution& execution);

}  // namespace memlings
