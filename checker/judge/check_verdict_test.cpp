#include "judge/check_verdict.hpp"

#include <doctest/doctest.h>

#include "judge/records.hpp"
#include "judge/test_cases.hpp"

using namespace memlings;

namespace {

Verdict of_two_cases(const Execution& small, const Execution& large) {
  return verdict_of_cases({}, {reference_case("small"), reference_case("large")}, {result_of(small), result_of(large)},
                          "a.cu");
}

const Execution unsupported{.termination = Termination::unsupported, .reason = "textures"};

}  // namespace

TEST_CASE("findings of all cases are merged in their order, and a wrong result folds under its cause") {
  Execution small = finished_with(2);
  small.findings = {finding_of("leak", Severity::warning, 3)};
  Execution large = finished_with(2);
  large.findings = {finding_of("leak", Severity::warning, 3), finding_of("out-of-bounds", Severity::error, 7)};

  const Verdict verdict = of_two_cases(small, large);
  CHECK(verdict.status == Status::failed);
  REQUIRE(rules_of(verdict.findings) == "wrong-result! out-of-bounds! leak!");
  CHECK(verdict.findings[1].notes.at(0).message == "the result is wrong too: `result` is 2, but should be 1");
  CHECK(verdict.findings[1].notes.at(1).message == "in the case \"large\"");
  CHECK(verdict.findings[0].where == SourceLine{"a.cu", 0});
  CHECK(verdict.findings[1].case_name == "large");
  CHECK(verdict.exercise->cases[1].message == "out-of-bounds happens");
  CHECK(verdict.exercise->cases[1].finding_index == 1);
}

TEST_CASE("a copy that overruns in one case and is refused in another is one mistake") {
  Execution small = finished_with(1);
  small.findings = {finding_of("copy-out-of-bounds", Severity::error, 7)};
  Execution large = finished_with(1);
  large.findings = {finding_of("invalid-argument", Severity::error, 7)};
  CHECK(rules_of(of_two_cases(small, large).findings) == "copy-out-of-bounds!");

  large.findings = {finding_of("invalid-argument", Severity::error, 8)};
  CHECK(rules_of(of_two_cases(small, large).findings) == "copy-out-of-bounds! invalid-argument!");
}

TEST_CASE("the tool's limit neither passes nor fails, and hides no error") {
  CHECK(of_two_cases(finished_with(1), finished_with(1)).status == Status::passed);
  CHECK(of_two_cases(finished_with(1), unsupported).status == Status::no_verdict);
  CHECK(of_two_cases(finished_with(2), unsupported).status == Status::failed);
}

TEST_CASE("the output shown is that of the first case that fails") {
  Execution large = finished_with(2);
  large.standard_output = "debugging\n";
  CHECK(of_two_cases(finished_with(1), large).standard_output == "debugging\n");
}

TEST_CASE("a verdict survives the cache") {
  const Verdict verdict = of_two_cases(finished_with(2), unsupported);
  Verdict cached;
  REQUIRE(from_record(to_record(verdict), cached));
  CHECK(cached.findings.at(0).message == "`result` is 2, but should be 1");
  CHECK(to_record(cached) == to_record(verdict));
}
