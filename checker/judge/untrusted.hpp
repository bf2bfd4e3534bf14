#pragma once
#include <functional>
#include <set>

#include "judge/judge.hpp"

namespace memlings {

using ContainedCheck = std::function<Verdict(const std::atomic<bool>& cancelled)>;

/// Runs `check` in a process of its own, as the program's messages, PTX and debug information are all read there.
/// The verdict is `fit_to_show`.
Verdict check_in_worker(const ContainedCheck& check, const Exercise& exercise, const CheckRequest& request);

/// Takes out what a submission could use to learn secrets or to flood a report: places outside `file` and
/// `other_files`, which it can name with `#line` and a report would quote, and all that is long.
Verdict fit_to_show(Verdict verdict, const std::string& file, const std::set<std::string>& other_files = {});

/// Throws `UsageError` if confined code could read one of `secrets`, or the temporary files of other checks.
void require_out_of_reach(sandbox::Paths secrets, sandbox::Mechanism mechanism, const sandbox::Paths& readable);

}  // namespace memlings
