#pragma once
#include <optional>

#include "compile/toolchain.hpp"

namespace memlings {

/// The finding against a submission whose compiler or linker failed at one of `policy`'s limits, if it did.
/// A smaller limit of the machine's is never held against it. Call it only when the tool has named no mistake in the
/// code.
std::optional<Refusal> blame_for_limit(const Capture& tool, const sandbox::Policy& policy, const Snapshot& sources);

}  // namespace memlings
