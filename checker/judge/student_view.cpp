#include "judge/student_view.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace memlings {
namespace {

/// The rule and the line are the student's own. Every text may hold a size or a value.
Finding without_values(const Finding& finding) {
  return {.rule = finding.rule,
          .severity = finding.severity,
          .where = finding.where,
          .message = "this shows in a hidden case",
          .is_hidden = true};
}

const char* hidden_case_message(CaseOutcome outcome) {
  switch (outcome) {
    case CaseOutcome::not_run:
      return "not run";
    case CaseOutcome::no_verdict:
      return "the checker could not follow a hidden case to its end";
    case CaseOutcome::wrong:
      return "it does not give the right result";
    case CaseOutcome::memory_error:
      return "it has a memory error";
    case CaseOutcome::untidy:
      return "it has a leak, or a warning that this exercise forbids";
    case CaseOutcome::clean:
      break;
  }
  return "";
}

}  // namespace

Verdict without_hidden_details(Verdict verdict) {
  if (!verdict.exercise) return verdict;
  std::vector<Criterion>& cases = verdict.exercise->cases;
  if (std::none_of(cases.begin(), cases.end(), [](const Criterion& it) { return it.is_hidden; })) return verdict;
  int number = 0;
  for (Criterion& criterion : cases) {
    if (!criterion.is_hidden) continue;
    const bool gives_the_reason = criterion.outcome == CaseOutcome::no_verdict && criterion.message == verdict.reason;
    criterion.name = fmt::format("hidden case {}", ++number);
    criterion.message = hidden_case_message(criterion.outcome);
    criterion.finding_index.reset();
    if (gives_the_reason) verdict.reason = criterion.message;
  }
  for (Criterion& requirement : verdict.exercise->requirements) {
    if (!requirement.is_hidden) continue;
    requirement.message = requirement.passed       ? ""
                          : requirement.was_judged ? "not met in a hidden case"
                                                   : "not judged until a hidden case is right";
  }
  for (Finding& finding : verdict.findings) {
    if (finding.is_hidden) finding = without_values(finding);
  }
  // These are sums over all cases, or come from whichever failed first.
  verdict.kernels.clear();
  verdict.standard_output.clear();
  verdict.standard_error.clear();
  verdict.exit_code = 0;
  return verdict;
}

}  // namespace memlings
