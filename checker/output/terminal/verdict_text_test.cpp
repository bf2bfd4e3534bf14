#include "output/terminal/verdict_text.hpp"

#include <doctest/doctest.h>

using namespace memlings;

namespace {

const QuoteLine quote = [](const SourceLine& where) { return "line " + std::to_string(where.line); };

const Finding race{.rule = "missing-sync",
                   .where = {"a.cu", 21},
                   .message = "the host reads too early",
                   .detail = "4 bytes",
                   .notes = {{{"a.cu", 19}, "launched here"}, {{}, "a remark"}},
                   .help = "wait first"};

Verdict failed_check(std::vector<Finding> findings) {
  return {.status = Status::failed,
          .findings = std::move(findings),
          .exercise = ExerciseOutcome{
              .name = "pin_it",
              .cases = {{.name = "one", .passed = true}, {.name = "many", .passed = true}},
              .requirements = {{.name = "is pinned", .message = "8 bytes were not", .help = "pin it"}}}};
}

}  // namespace

TEST_CASE("a finding shows its line, its notes, the help and where to read on") {
  Page page({});
  write_finding(page, race, quote);
  CHECK(page.text() == R"(a.cu:21: error[missing-sync]: the host reads too early
   21 | line 21
      = 4 bytes
a.cu:19: note: launched here
   19 | line 19
note: a remark
help: wait first
for more, run `memlings explain missing-sync`
)");
}

TEST_CASE("a check lists and counts its cases and requirements") {
  Page page({});
  write_check(page, failed_check({}), quote);
  CHECK(page.text() == R"(cases
  ok    one
  ok    many

requirements
  FAIL  is pinned
        8 bytes were not
        help: pin it

pin_it failed: 2 of 2 cases right, 0 of 1 requirement met
)");
}

TEST_CASE("neither a right result with an error nor a case that was not run counts as wrong") {
  Verdict verdict = failed_check({race});
  verdict.exercise->cases = {{.name = "one", .outcome = CaseOutcome::memory_error},
                             {.name = "large", .was_judged = false}};
  Page page({});
  write_check(page, verdict, quote);
  CHECK(page.lines().back().starts_with("pin_it failed: 1 of 1 case right, but with 1 error, 1 not run, "));
}

TEST_CASE("a case's message is left out only where a finding that is shown gives it") {
  Verdict verdict = failed_check({race});
  verdict.exercise->cases = {{.name = "one", .message = "told above", .finding_index = 0},
                             {.name = "many", .message = "its finding was cut", .finding_index = 1}};
  Page page({});
  write_check(page, verdict, quote);
  CHECK(page.text().find("  FAIL  one\n  FAIL  many\n        its finding was cut\n") != std::string::npos);
}

TEST_CASE("the brief form shows an unmet requirement, unless an error comes first") {
  Page without_error({});
  write_check_briefly(without_error, failed_check({}), quote);
  CHECK(without_error.lines().at(0) == "  FAIL  is pinned");

  Page with_errors({});
  write_check_briefly(with_errors, failed_check({race, race, race}), quote);
  CHECK(with_errors.lines().back() == "and 2 more findings");
}

TEST_CASE("a run says how it ended") {
  const auto text_of = [](const Verdict& verdict) {
    Page page({});
    write_run(page, verdict, quote);
    return page.text();
  };
  CHECK(text_of({.status = Status::no_verdict, .reason = "no textures"}) == "memlings: no verdict: no textures\n");
  CHECK(text_of({.status = Status::failed, .exit_code = 7}).ends_with("the program ended with status 7\n"));
  CHECK(text_of({.status = Status::compile_error, .compiler_output = "ld: no"}).find("  | ld: no\n") !=
        std::string::npos);
}
