#pragma once
#include "model/verdict.hpp"

namespace memlings {

/// What the author of a graded answer may see: nothing that tells a hidden case's name, sizes or values.
Verdict without_hidden_details(Verdict verdict);

}  // namespace memlings
