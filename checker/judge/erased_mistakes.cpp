#include "judge/erased_mistakes.hpp"

#include <algorithm>
#include <cmath>

#include "judge/elements.hpp"
#include "judge/judge_rules.hpp"

namespace memlings {
namespace {

bool holds_nan(const Output& output) {
  const Elements elements(output);
  for (std::size_t index = 0; elements.are_real() && index < elements.count(); ++index) {
    if (std::isnan(elements[index])) return true;
  }
  return false;
}

}  // namespace

bool is_unexplained_failure(const Execution& execution) {
  return execution.termination == Termination::exited && execution.exit_code != 0 && !execution.kernels.empty() &&
         first_error(execution.findings) == nullptr && execution.work <= limit::repeated_run_work;
}

bool shows_erased_work(const Execution& execution) {
  return std::ranges::any_of(execution.kernels,
                             [](const KernelCounts& kernel) { return kernel.store_requests == 0; }) ||
         std::ranges::any_of(execution.outputs, holds_nan);
}

std::vector<Finding> erased_mistakes(std::vector<Finding> findings) {
  std::erase_if(findings, [](const Finding& finding) {
    return !is_error(finding) || (finding.rule != uninitialized_read_rule && finding.rule != out_of_bounds_rule);
  });
  for (Finding& finding : findings) {
    finding.notes.push_back({{}, "the optimiser hides this mistake; it was found in a second run, built with `-G`"});
  }
  return findings;
}

}  // namespace memlings
