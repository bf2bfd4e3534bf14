#include "judge/run_verdict.hpp"

#include <doctest/doctest.h>

#include "judge/test_cases.hpp"
#include "model/limits.hpp"

using namespace memlings;

TEST_CASE("a program passes with warnings, and fails with an error or a non-zero exit") {
  CHECK(verdict_of_run({.findings = {finding_of("leak", Severity::warning)}}, 1).status == Status::passed);
  CHECK(verdict_of_run({.findings = {finding_of("double-free", Severity::error)}}, 1).status == Status::failed);
  CHECK(verdict_of_run({.exit_code = 3}, 1).status == Status::failed);
}

TEST_CASE("a program past its budget has no verdict, unless it has an error already") {
  Execution execution{.termination = Termination::over_work, .reason = "too much work", .exit_code = 137};
  execution.findings = {finding_of("watchdog-timeout", Severity::warning)};
  const Verdict verdict = verdict_of_run(execution, 2);
  CHECK(verdict.status == Status::no_verdict);
  CHECK(verdict.reason.find("`--budget 20`") != std::string::npos);
  CHECK(verdict.findings.size() == 1);

  execution.findings = {finding_of("out-of-bounds", Severity::error)};
  CHECK(verdict_of_run(execution, 1).status == Status::failed);
  CHECK(run_limits(2).work == 2 * limit::run_work);
}
