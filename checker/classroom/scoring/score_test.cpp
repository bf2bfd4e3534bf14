#include "classroom/scoring/score.hpp"

#include <doctest/doctest.h>

#include "support/text.hpp"

namespace memlings::classroom {
namespace {

/// A letter for each case: `+` clean, `l` a leak, `m` a memory error, `-` wrong, `?` the tool's limit, `s` skipped.
/// For each requirement: `+` met, `-` not, `?` not judged; `G` a gate that is met, `X` one that is not.
Verdict failed_with(std::string_view cases, std::string_view requirements = "") {
  Verdict verdict{.status = Status::failed, .exercise = ExerciseOutcome{}};
  for (const char letter : cases) {
    verdict.exercise->cases.push_back({.name = "a case",
                                       .passed = letter == '+',
                                       .message = "why",
                                       .was_judged = letter != 's' && letter != '?',
                                       .outcome = static_cast<CaseOutcome>(std::string_view("s?-ml+").find(letter))});
    if (letter == 'l' || letter == 'm') verdict.findings.push_back({.rule = letter == 'l' ? "leak" : "data-race"});
  }
  for (const char letter : requirements) {
    verdict.exercise->requirements.push_back({.name = "tiles",
                                              .passed = letter == '+' || letter == 'G',
                                              .message = "why",
                                              .id = std::to_string(verdict.exercise->requirements.size()),
                                              .was_judged = letter != '?',
                                              .is_gate = letter == 'G' || letter == 'X'});
  }
  return verdict;
}

double percent(std::string_view cases, std::string_view requirements, int case_percent = 60) {
  return score_of(failed_with(cases, requirements), {.status = Status::compile_error}, 100, {case_percent}).points;
}

Score under(const Rubric& rubric, const Verdict& verdict) {
  return score_of(verdict, {.status = Status::compile_error}, 100, rubric);
}

/// Every text of `length` letters from `alphabet`.
std::vector<std::string> words_of(std::string_view alphabet, int length) {
  if (length == 0) return {""};
  std::vector<std::string> words;
  for (const std::string& start : words_of(alphabet, length - 1)) {
    for (const char letter : alphabet) words.push_back(start + letter);
  }
  return words;
}

}  // namespace

TEST_CASE("a pass earns all, and what does not compile or dodges the topic earns nothing") {
  CHECK(score_of({.status = Status::passed}, {}, 10, {}).points == 10);
  CHECK(score_of({.status = Status::compile_error}, {}, 10, {}).points == 0);
  const Score dodged = score_of(failed_with("++++", "+X"), failed_with("----", "--"), 10, {});
  CHECK(dodged.points == 0);
  CHECK(dodged.explanation == "every point depends on \"tiles\", which fails: why");
}

TEST_CASE("a leak costs one share, in however many cases") {
  CHECK(percent("llll", "+G") == 80);
  CHECK(percent("+++l", "G") == 80);
  CHECK(percent("lm+l", "+G") == 60);
  CHECK(percent("+++-", "G") == 45);
  CHECK(percent("+++-", "+G") == 27);
  CHECK(score_of(failed_with("llll", "+-G"), failed_with("----"), 10, {}).explanation ==
        "right results in 4 of 4 cases, which share 6 points: +6\n"
        "meets \"tiles\": +2\n"
        "does not meet \"tiles\": +0\n"
        "a leak or a forbidden warning costs 20% of that, once (in \"a case\", why): -1.6\n"
        "total: 6.4 of 10");
}

TEST_CASE("wrong results always earn less than right ones with a memory error") {
  for (const int case_percent : {10, 60, 100}) {
    for (const std::string& cases : words_of("+lm-", 3)) {
      CHECK(percent(cases + "-", "++", case_percent) < percent("mmmm", "--", case_percent));
    }
  }
}

TEST_CASE("the lines of an explanation add up to the score") {
  for (const std::string& cases : words_of("+lm-", 3)) {
    for (const std::string& requirements : words_of("+-", 3)) {
      if (cases + requirements == "++++++") continue;
      const Score score = score_of(failed_with(cases, requirements), {.status = Status::compile_error}, 7, {65});
      std::vector<std::string> lines = split(score.explanation, '\n');
      lines.pop_back();
      double sum = 0;
      for (const std::string& line : lines) sum += std::stod(line.substr(line.rfind(' ')));
      CHECK(rounded_points(sum) == score.points);
    }
  }
}

TEST_CASE("an answer earns points only if it is better than the skeleton") {
  const auto against = [](const Verdict& skeleton, const Verdict& answer) {
    return score_of(answer, skeleton, 100, {}).points;
  };
  for (const Verdict& skeleton : {failed_with("++++", "-+"), failed_with("mmm+"), failed_with("+-m-", "?G")}) {
    CHECK(against(skeleton, skeleton) == 0);
  }
  CHECK(against(failed_with("mmmm"), failed_with("+++-")) == 0);
  CHECK(against(failed_with("mmmm"), failed_with("llll")) == 80);
  CHECK(against(failed_with("++++", "-"), failed_with("mmmm", "+")) == 60);
  CHECK(against(failed_with("++++", "X"), failed_with("+++-", "G")) == 45);
}

TEST_CASE("a score of nothing names its cause") {
  const auto why = [](const Verdict& answer, const Verdict& skeleton) {
    return score_of(answer, skeleton, 10, {}).explanation;
  };
  CHECK(why(failed_with("--"), failed_with("--")) == "no case has the right result (in \"a case\", why)");
  CHECK(why(failed_with("++", "-"), failed_with("++", "-")).ends_with("remains (it does not meet \"tiles\": why)"));
  CHECK(why(failed_with("+-"), failed_with("mm")).ends_with("and this does not (in \"a case\", why)"));
}

TEST_CASE("a forbidden call in one case costs the whole exercise, with its reason") {
  Verdict verdict = failed_with("++-");
  verdict.findings = {{.rule = "forbidden-call", .message = "the program opens a socket"}};
  const Score score = score_of(verdict, failed_with("---"), 10, {});
  CHECK(score.points == 0);
  CHECK(score.is_settled);
  CHECK(score.explanation == "the program opens a socket");
}

TEST_CASE("the tool's limit leaves a score open, and the student's endless loop does not") {
  const Verdict skeleton = failed_with("---");
  CHECK_FALSE(score_of({.status = Status::no_verdict}, skeleton, 10, {}).is_settled);
  CHECK_FALSE(score_of(failed_with("+-?"), skeleton, 10, {}).is_settled);
  CHECK_FALSE(score_of(failed_with("+--"), {.status = Status::no_verdict}, 10, {}).is_settled);
  CHECK_FALSE(score_of(failed_with("+--"), {.status = Status::passed}, 10, {}).is_settled);
  CHECK(score_of(failed_with("+-s"), skeleton, 10, {}).is_settled);
}

TEST_CASE("an explanation does not name a hidden case") {
  Verdict verdict = failed_with("++-");
  verdict.exercise->cases[2].is_hidden = true;
  verdict.exercise->cases[2].name = verdict.exercise->cases[2].message = "secret";
  const Score score = score_of(verdict, failed_with("---"), 10, {});
  CHECK(contains(score.explanation, "hidden case 1"));
  CHECK_FALSE(contains(score.explanation, "secret"));
}

TEST_CASE("a rubric weighs cases and requirements, and keeps a hidden case's name to itself") {
  Verdict verdict = failed_with("+-+");
  verdict.exercise->cases[1].name = "secret";
  verdict.exercise->cases[1].is_hidden = true;
  CHECK(
      under({.case_weights = {{"secret", 6}}, .deductions = {{"wrong-result", 0}}}, verdict).explanation ==
      "the right result in \"a case\": +12.5\n"
      "no right result in \"hidden case 1\", which is worth 75: +0\n"
      "the right result in \"a case\": +12.5\n"
      "a wrong or missing result costs 0% of that, once (in \"hidden case 1\", it does not give the right result): +0\n"
      "total: 25 of 100");
  CHECK(under({.gates = {"secret"}}, verdict).explanation.starts_with("every point depends on \"hidden case 1\""));
  CHECK(under({.requirement_weights = {{"0", 3}}}, failed_with("++", "+-")).points == 90);
  CHECK(under({.requirement_weights = {{"1", 0}}}, failed_with("++", "+-")).points == 100);
}

TEST_CASE("a rubric makes a gate of a requirement, and gives points to the author's gate") {
  CHECK(under({.gates = {"1"}}, failed_with("++", "+-")).points == 0);
  CHECK(under({.requirement_weights = {{"1", 1}}}, failed_with("++", "+X")).points == 80);
  CHECK_FALSE(under({.gates = {"a case"}}, failed_with("?s")).is_settled);
}

TEST_CASE("listed rules add up, and the others still cost one deduction") {
  const Verdict verdict = failed_with("lmlm");
  CHECK(under({.deductions = {{"leak", 5}, {"data-race", 30}}}, verdict).points == 65);
  CHECK(under({.deductions = {{"leak", 5}}}, verdict).points == 55);
  CHECK(under({.deductions = {{"data-race", 30}}}, verdict).points == 50);
  CHECK(under({.deductions = {{"leak", 70}, {"data-race", 70}}}, verdict).points == 0);
  CHECK(under({.deductions = {{"leak", 10}}}, failed_with("l-")).points == 25);
}

TEST_CASE("a warning costs only what the rubric says of warnings") {
  const Verdict warned{.status = Status::passed, .findings = {{.rule = "data-race", .severity = Severity::warning}}};
  CHECK(under({.deductions = {{"data-race", 50}}}, warned).explanation == "passed");
  CHECK(under({.warning_deductions = {{"data-race", 5}}}, warned).points == 95);
}

TEST_CASE("a bonus is not needed for full marks, and needs right results") {
  const Rubric rubric{.bonus = {{"1", 7}}};
  Verdict passed = failed_with("++", "++");
  passed.status = Status::passed;
  CHECK(under(rubric, passed).points == 107);
  CHECK(under(rubric, failed_with("++", "+-")).points == 100);
  CHECK(under(rubric, failed_with("++", "+-")).has_passed);
  CHECK(under(rubric, failed_with("+-", "++")).points == 18);
  CHECK(under(rubric, failed_with("++", "+X")).points == 0);
}

}  // namespace memlings::classroom
