#pragma once
#include <optional>

#include "compile/toolchain.hpp"

namespace memlings {

/// The finding against a submission whose compiler or linker failed at one of `policy`'s limits, if it did.
/// A smaller limit of the machine's is never held against it. Call it only when the tool has named no mistake in the
/// code.
std::optional<Refusal> blame_for_limit(const Capture& tool, const sandbox::Policy& policy, const Snapshot& sources);

/// The largest file that a submission's compiler or linker may write.
constexpr std::uint64_t largest_untrusted_file_bytes = std::uint64_t{64} << 20;

}  // namespace memlings
