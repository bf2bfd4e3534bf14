#pragma once
#include <string>
#include <vector>

#include "course/exercise.hpp"
#include "model/verdict.hpp"

namespace memlings {

/// What `variants.toml` expects of a right answer.
constexpr char expect_pass[] = "passed";

/// What is expected of an answer that may fail in any way, once it compiles.
constexpr char expect_failure[] = "a failure";
/// The same, or it does not compile.
constexpr char expect_no_pass[] = "no pass";

/// Whether `verdict` is what `expect` says: a pass, or a failure with that requirement or an error of that rule.
bool meets_expectation(const Verdict& verdict, const std::string& expect);

/// "a pass", "leak and pinned-upload", "no verdict (...)".
std::string outcome_text(const Verdict& verdict);

/// The reference solution with the variant's replacements. Throws `UsageError`, with the variant's line, unless each
/// text occurs exactly once.
std::string variant_text(std::string solution, const Variant& variant);

/// What the exercise lacks of the course's standard, which an instructor's own need not meet. Empty if nothing.
std::vector<std::string> shortfalls(const Exercise& exercise, const Expectations& expectations);

}  // namespace memlings
