#pragma once
#include <atomic>

#include "classroom/assignment.hpp"
#include "model/installation.hpp"
#include "support/sandbox/sandbox.hpp"

namespace memlings::classroom {

/// Throws `UsageError`, with its line, if a rubric names a case that its exercise lacks. To know, it runs the
/// reference; with the `seed` and the `policy` of the checks to come, those find that run in the cache.
void require_named_cases(const Installation& installation, const Assignment& assignment, std::uint64_t seed,
                         std::optional<sandbox::Policy> policy, const std::atomic<bool>* cancelled);

}  // namespace memlings::classroom
