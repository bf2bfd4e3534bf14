#include "judge/student_view.hpp"

#include <doctest/doctest.h>

#include "judge/check_verdict.hpp"
#include "judge/records.hpp"
#include "judge/test_cases.hpp"
#include "support/text.hpp"

using namespace memlings;

namespace {

Verdict with_hidden_case(const Execution& in_public, const Execution& in_hidden) {
  ReferenceCase hidden = reference_case("secret name");
  hidden.is_hidden = true;
  const Exercise exercise{.requirements = {{.id = "few", .measures = {"copies"}, .at_most = 0}}};
  return verdict_of_cases(exercise, {reference_case("open"), hidden}, {result_of(in_public), result_of(in_hidden)},
                          "a.cu");
}

}  // namespace

TEST_CASE("nothing of a hidden case's name, values or counts is left for the student") {
  Execution hidden = finished_with(98765);
  hidden.measures["copies"] = 98765;
  hidden.kernels = {{.name = "secret"}};
  hidden.standard_output = "secret";
  hidden.findings = {{.rule = "out-of-bounds", .where = {"a.cu", 7}, .message = "secret", .help = "secret"}};
  const Verdict full = with_hidden_case(finished_with(1), hidden);
  const Verdict shown = without_hidden_details(full);
  for (const char* secret : {"secret", "98765"}) {
    CHECK(contains(to_record(full), secret));
    CHECK_FALSE(contains(to_record(shown), secret));
  }
  CHECK(shown.status == Status::failed);
  CHECK(shown.exercise->cases[1].name == "hidden case 1");
  CHECK(shown.findings.at(0).where.line == 7);
}

TEST_CASE("the reason for no verdict in a hidden case is hidden too") {
  const Verdict full =
      with_hidden_case(finished_with(1), {.termination = Termination::unsupported, .reason = "secret"});
  CHECK(full.reason == "secret");
  CHECK_FALSE(contains(to_record(without_hidden_details(full)), "secret"));
}

TEST_CASE("a mistake that a public case shows too keeps its details") {
  const Verdict shown = without_hidden_details(with_hidden_case(finished_with(2), finished_with(3)));
  REQUIRE(shown.findings.size() == 1);
  CHECK(shown.findings[0].message == "`result` is 2, but should be 1");
}
