#include "judge/case_judgement.hpp"

#include <doctest/doctest.h>

#include "judge/test_cases.hpp"

using namespace memlings;

namespace {

std::string judged(const Execution& execution, const ReferenceCase& reference = reference_case()) {
  return rules_of(judge_case(reference, execution, {"async-pageable"}).findings);
}

Execution with_warning(Execution execution, const std::string& rule) {
  execution.findings.push_back(finding_of(rule, Severity::warning));
  return execution;
}

}  // namespace

TEST_CASE("a case must run to its end and match the reference") {
  CHECK(judged(finished_with(1)).empty());
  CHECK(judged(finished_with(2)) == "wrong-result!");
  CHECK(judged({.standard_output = "PASSED\n"}) == "no-result!");
  CHECK(judged({.outputs = {finished_with(1).outputs[0]}}) == "no-result!");
}

TEST_CASE("an error that ended the case stands alone") {
  const Execution execution{.exit_code = 1, .findings = {finding_of("null-pointer", Severity::error)}};
  CHECK(judged(with_warning(execution, "leak")) == "null-pointer!");
}

TEST_CASE("leaks and forbidden warnings fail, and other warnings do not") {
  CHECK(judged(with_warning(finished_with(1), "leak")) == "leak!");
  CHECK(judged(with_warning(finished_with(1), "async-pageable")) == "async-pageable!");
  CHECK(judged(with_warning(finished_with(1), "pitch-mismatch")) == "pitch-mismatch");
  CHECK(judged(with_warning(finished_with(2), "pitch-mismatch")) == "pitch-mismatch!");
}

TEST_CASE("only the reference can say that a finding is expected") {
  Execution execution = with_warning(finished_with(1), "leak");
  execution.findings.push_back(finding_of("watchdog-timeout", Severity::error));
  execution.had_sticky_error = true;
  execution.expected_rules = {"watchdog-timeout"};
  CHECK(judged(execution) == "watchdog-timeout!");

  ReferenceCase reference = reference_case();
  reference.expected_rules = {"watchdog-timeout"};
  CHECK(judged(execution, reference).empty());
}

TEST_CASE("a limit that the reference is far from is the student's fault, and the simulator's own is not") {
  CHECK(judged({.termination = Termination::over_work}) == "endless-loop!");
  CHECK(judged({.termination = Termination::over_host_work}) == "endless-loop!");
  CHECK(judged({.termination = Termination::over_time}) == "endless-loop!");
  CHECK(judged({.termination = Termination::over_output}) == "output-flood!");
  CHECK(judged({.termination = Termination::crashed}) == "crash!");

  const CaseJudgement lacking =
      judge_case(reference_case(), {.termination = Termination::unsupported, .reason = "textures"}, {});
  CHECK(lacking.findings.empty());
  CHECK(lacking.no_verdict_reason == "textures");
  CHECK(case_limits(1).work == 60'000'000);
  CHECK(case_limits(1'000'000).work == 100'000'000);
}

TEST_CASE("a result that changes when work is held back lacks a wait, but a run that hangs proves nothing") {
  CHECK(rules_of(judge_held_back_case(reference_case(), finished_with(2))) == "missing-sync!");
  CHECK(rules_of(judge_held_back_case(reference_case(), {.termination = Termination::crashed})) == "missing-sync!");
  CHECK(judge_held_back_case(reference_case(), finished_with(1)).empty());
  CHECK(judge_held_back_case(reference_case(), {.termination = Termination::over_time}).empty());
}

TEST_CASE("a crash under scrambling shows that the result depends on the kernels") {
  const std::vector<Output> plain = finished_with(1).outputs;
  CHECK(was_changed_by_scrambling(plain, {.termination = Termination::crashed}));
  CHECK(was_changed_by_scrambling(plain, finished_with(2)));
  CHECK_FALSE(was_changed_by_scrambling(plain, finished_with(1)));
}
