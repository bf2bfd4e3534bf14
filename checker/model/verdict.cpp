#include "model/verdict.hpp"

#include <algorithm>

namespace memlings {

bool is_error(const Finding& finding) {
  return finding.severity == Severity::error;
}

const Finding* first_error(const std::vector<Finding>& findings) {
  const auto error = std::find_if(findings.begin(), findings.end(), is_error);
  return error == findings.end() ? nullptr : &*error;
}

bool has_failed(const Criterion& criterion) {
  return criterion.was_judged && !criterion.passed;
}

bool has_right_result(const Criterion& judged_case) {
  return judged_case.outcome > CaseOutcome::wrong;
}

void add_counts(std::vector<KernelCounts>& totals, const KernelCounts& counts) {
  const auto total = std::find_if(totals.begin(), totals.end(), [&](const auto& it) { return it.name == counts.name; });
  if (total == totals.end()) return totals.push_back(counts);
  *total += counts;
}

KernelCounts& KernelCounts::operator+=(const KernelCounts& more) {
  for (const auto field :
       {&KernelCounts::launches, &KernelCounts::threads, &KernelCounts::load_requests, &KernelCounts::load_sectors,
        &KernelCounts::store_requests, &KernelCounts::store_sectors, &KernelCounts::bank_conflicts}) {
    this->*field += more.*field;
  }
  return *this;
}

}  // namespace memlings
