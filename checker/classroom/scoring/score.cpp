#include "classroom/scoring/score.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "judge/student_view.hpp"
#include "support/sandbox/sandbox.hpp"
#include "support/wording.hpp"

namespace memlings::classroom {
namespace {

using Criteria = std::vector<Criterion>;

constexpr int untidy_percent = 20;
/// Wrong results lose as much, on top of their cases, so they always earn less than right ones with a memory error.
constexpr int error_percent = 40;

std::string fault_in(const Criterion& judged_case) {
  return fmt::format("in \"{}\", {}", judged_case.name, judged_case.message);
}

/// Points with their reasons. Each line is rounded by itself, so that the total is the sum of what the student reads.
class Ledger {
 public:
  void add(const std::string& reason, double points) {
    total_ += rounded_points(points);
    lines_ += fmt::format("{}: {}{}\n", reason, points < 0 ? "-" : "+", points_text(std::abs(points)));
  }

  void deduct(std::string_view fault, const Criterion& example, int percent) {
    add(fmt::format("{} costs {}% of that, once ({})", fault, percent, fault_in(example)), -total_ * percent / 100);
  }

  Score closed(int possible) const {
    return {.points = rounded_points(total_),
            .explanation = fmt::format("{}total: {} of {}", lines_, points_text(total_), possible)};
  }

 private:
  double total_ = 0;
  std::string lines_;
};

const Criterion& worst_of(const Criteria& cases) {
  // A case that was not run is the consequence of another.
  const auto rank = [](const Criterion& it) { return std::pair(it.outcome == CaseOutcome::not_run, it.outcome); };
  return *std::min_element(cases.begin(), cases.end(), [&](auto& a, auto& b) { return rank(a) < rank(b); });
}

std::string worst_fault_of(const Verdict& verdict) {
  const Criterion& worst = worst_of(verdict.exercise->cases);
  const Criteria& requirements = verdict.exercise->requirements;
  const auto unmet = std::find_if(requirements.begin(), requirements.end(), has_failed);
  if (!worst.passed || unmet == requirements.end()) return fault_in(worst);
  return fmt::format("it does not meet \"{}\": {}", unmet->name, unmet->message);
}

bool is_all_right(const Criteria& cases) {
  return !cases.empty() && std::all_of(cases.begin(), cases.end(), has_right_result);
}

bool has_error(const Verdict& verdict, const std::string& rule) {
  return std::any_of(verdict.findings.begin(), verdict.findings.end(),
                     [&](const Finding& finding) { return is_error(finding) && finding.rule == rule; });
}

/// Whether `gains(own, skeletons)` holds for any pair. A skeleton that does not build has no criteria, and fails all.
bool has_gain(const Criteria& criteria, const Criteria& skeletons, auto gains) {
  for (std::size_t index = 0; index < criteria.size(); ++index) {
    if (gains(criteria[index], index < skeletons.size() ? skeletons[index] : Criterion{})) return true;
  }
  return false;
}

bool improves_on(const Verdict& skeleton, const Verdict& verdict) {
  const ExerciseOutcome before = skeleton.exercise.value_or(ExerciseOutcome{});
  const ExerciseOutcome& after = *verdict.exercise;
  if (has_gain(after.cases, before.cases,
               [](auto& own, auto old) { return has_right_result(own) && !has_right_result(old); })) {
    return true;
  }
  const bool was_all_right = is_all_right(before.cases);
  if (is_all_right(after.cases)) {
    return has_gain(after.requirements, before.requirements,
                    [](auto& own, auto old) { return own.passed && !old.passed; }) ||
           std::any_of(skeleton.findings.begin(), skeleton.findings.end(),
                       [&](const Finding& it) { return is_error(it) && !has_error(verdict, it.rule); });
  }
  // Where the skeleton's results were all right, a wrong one is a step back, unless it came with taking up the topic.
  if (was_all_right) {
    return has_gain(after.requirements, before.requirements,
                    [](auto& own, auto old) { return old.is_gate && has_failed(old) && !has_failed(own); });
  }
  return has_gain(after.cases, before.cases, [](auto& own, auto old) { return own.passed && !old.passed; });
}

void add_requirements(Ledger& ledger, const Criteria& requirements, double share, bool do_they_count) {
  const double each = share / static_cast<double>(requirements.size());
  if (!do_they_count) {
    return ledger.add(fmt::format("the {} points of the requirements need every result right", points_text(share)), 0);
  }
  double given = 0;
  int met = 0;
  for (const Criterion& requirement : requirements) {
    met += requirement.passed ? 1 : 0;
    // Rounding the running sum keeps three thirds from falling short of the whole.
    const double points = rounded_points(each * met) - given;
    given += points;
    ledger.add(fmt::format("{} \"{}\"", requirement.passed ? "meets" : "does not meet", requirement.name), points);
  }
}

void deduct_worst_fault(Ledger& ledger, const Verdict& verdict) {
  const Criterion& worst = worst_of(verdict.exercise->cases);
  if (worst.outcome == CaseOutcome::clean) return;
  if (worst.outcome == CaseOutcome::untidy && is_all_right(verdict.exercise->cases)) {
    return ledger.deduct("a leak or a forbidden warning", worst, untidy_percent);
  }
  ledger.deduct(has_right_result(worst) ? "an error" : "a wrong or missing result", worst, error_percent);
}

Score partial_score(const Verdict& verdict, const Verdict& skeleton, int possible, int case_percent) {
  const Criteria& cases = verdict.exercise->cases;
  const auto right = static_cast<std::size_t>(std::count_if(cases.begin(), cases.end(), has_right_result));
  if (right == 0) return {.explanation = fmt::format("no case has the right result ({})", worst_fault_of(verdict))};
  if (!improves_on(skeleton, verdict)) {
    const bool is_step_back = right < cases.size() && skeleton.exercise && is_all_right(skeleton.exercise->cases);
    return {.explanation = fmt::format("it is no better than the skeleton: {} ({})",
                                       is_step_back ? "that gives every result right, and this does not"
                                                    : "no further result is right, and its mistake remains",
                                       worst_fault_of(verdict))};
  }
  Criteria requirements = verdict.exercise->requirements;
  std::erase_if(requirements, [](const Criterion& it) { return it.is_gate; });
  const double case_share = requirements.empty() ? possible : rounded_points(possible * (case_percent / 100.0));
  Ledger ledger;
  ledger.add(fmt::format("right results in {} of {}, which share {} points", right, counted(cases.size(), "case"),
                         points_text(case_share)),
             case_share * static_cast<double>(right) / static_cast<double>(cases.size()));
  if (!requirements.empty()) add_requirements(ledger, requirements, possible - case_share, right == cases.size());
  deduct_worst_fault(ledger, verdict);
  return ledger.closed(possible);
}

Score score_of_failure(const Verdict& verdict, const Verdict& skeleton, int possible, int case_percent) {
  const Criteria& cases = verdict.exercise->cases;
  for (const Criterion& requirement : verdict.exercise->requirements) {
    if (!requirement.is_gate || !has_failed(requirement)) continue;
    return {.explanation =
                fmt::format("every point depends on \"{}\", which fails: {}", requirement.name, requirement.message)};
  }
  if (skeleton.status == Status::no_verdict) {
    return {.is_settled = false, .explanation = "no verdict on the skeleton: " + skeleton.reason};
  }
  if (skeleton.status == Status::passed) {
    return {.is_settled = false,
            .explanation = "no verdict: the exercise's skeleton passes, so nothing can be measured against it"};
  }
  Score score = partial_score(verdict, skeleton, possible, case_percent);
  if (const Criterion& open = worst_of(cases); open.outcome == CaseOutcome::no_verdict) {
    score.is_settled = false;
    score.explanation =
        fmt::format("no verdict on the case \"{}\"{}", open.name, open.was_judged ? "" : ": " + open.message);
  }
  return score;
}

}  // namespace

Score score_of(const Verdict& full_verdict, const Verdict& skeleton, int possible_points, int case_percent) {
  const Verdict verdict = without_hidden_details(full_verdict);
  if (verdict.status == Status::passed) {
    return {.points = static_cast<double>(possible_points), .explanation = "passed"};
  }
  for (const Finding& finding : verdict.findings) {
    if (finding.rule != resource_limit_rule && finding.rule != forbidden_call_rule) continue;
    return {.explanation = finding.is_hidden ? fmt::format("it was stopped in a hidden case ({})", finding.rule)
                                             : finding.message};
  }
  if (verdict.status == Status::compile_error) return {.explanation = "it does not compile"};
  if (verdict.status == Status::no_verdict)
    return {.is_settled = false, .explanation = "no verdict: " + verdict.reason};
  if (!verdict.exercise || verdict.exercise->cases.empty()) return {.explanation = "no case could be run"};
  return score_of_failure(verdict, without_hidden_details(skeleton), possible_points, case_percent);
}

double rounded_points(double points) {
  return std::round(points * 100) / 100;
}

std::string points_text(double points) {
  return fmt::format("{:.12g}", rounded_points(points));
}

}  // namespace memlings::classroom
