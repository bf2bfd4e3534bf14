#pragma once
#include "sim/rules/finding_log.hpp"

namespace memlings {

/// Turns each mistake that another explains into a note of that one, and puts the rest in the order for reading.
std::vector<Mistake> fold(std::vector<Mistake> mistakes);

}  // namespace memlings
