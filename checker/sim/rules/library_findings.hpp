#pragma once
#include "sim/rules/finding_log.hpp"

namespace memlings {

/// Retells what went wrong at lines of Thrust or CUB as a mistake of the user's call, since nobody repairs a header.
void move_to_library_call(Mistake& mistake, Place call, const SourceMap& sources);

}  // namespace memlings
