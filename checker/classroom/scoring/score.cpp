#include "classroom/scoring/score.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "judge/judge_rules.hpp"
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
    lines_ += step_text(reason, points) + "\n";
  }

  /// Each deduction is a share of the sum before the first, and together they take no more than that.
  void deduct(std::string_view fault, const std::string& example, double percent) {
    const std::string sum = sum_before_deductions_ ? "the " + points_text(*sum_before_deductions_) : "that";
    if (!sum_before_deductions_) sum_before_deductions_ = total_;
    const double cost = *sum_before_deductions_ * percent / 100;
    add(fmt::format("{} costs {:g}% of {}, once ({}){}", fault, percent, sum, example,
                    rounded_points(cost) > rounded_points(total_) ? ", or what is left" : ""),
        -std::min(cost, total_));
  }

  bool has_deductions() const { return sum_before_deductions_.has_value(); }

  Score closed(int possible) const {
    return {.points = rounded_points(total_),
            .explanation = fmt::format("{}total: {} of {}", lines_, points_text(total_), possible)};
  }

 private:
  double total_ = 0;
  std::optional<double> sum_before_deductions_;
  std::string lines_;
};

double amount_for(const std::string& name, const Rubric::Amounts& amounts, double fallback) {
  return amounts.contains(name) ? amounts.at(name) : fallback;
}

/// With the rubric's gates, and as the student may see it.
Verdict under_rubric(Verdict verdict, const Rubric& rubric) {
  if (!verdict.exercise) return verdict;
  for (Criterion& judged_case : verdict.exercise->cases) judged_case.is_gate = rubric.gates.contains(judged_case.name);
  for (Criterion& requirement : verdict.exercise->requirements) {
    const bool has_points = rubric.requirement_weights.contains(requirement.id);
    requirement.is_gate = rubric.gates.contains(requirement.id) || (requirement.is_gate && !has_points);
  }
  return without_hidden_details(std::move(verdict));
}

/// One answer on its way to a score.
struct Scoring {
  Verdict verdict;
  Verdict skeleton;
  int possible = 0;
  const Rubric& rubric;
  std::vector<double> case_weights;  ///< The verdict no longer has the names of hidden cases.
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

/// Something that has a part of a share.
struct Part {
  std::string reason;
  double weight = 1;
  bool is_earned = false;
};

void add_parts(Ledger& ledger, const std::vector<Part>& parts, double share) {
  double all_weight = 0;
  for (const Part& part : parts) all_weight += part.weight;
  const bool are_equal = std::ranges::all_of(parts, [&](const Part& it) { return it.weight == parts.front().weight; });
  double earned_weight = 0;
  double given = 0;
  for (const Part& part : parts) {
    earned_weight += part.is_earned ? part.weight : 0;
    // Rounding the running sum keeps three thirds from falling short of the whole.
    const double points = rounded_points(share * earned_weight / all_weight) - given;
    given += points;
    const std::string worth = fmt::format(", which is worth {}", points_text(share * part.weight / all_weight));
    ledger.add(part.reason + (are_equal || part.is_earned ? "" : worth), points);
  }
}

void add_cases(Ledger& ledger, const Scoring& scoring, double share) {
  const Criteria& cases = scoring.verdict.exercise->cases;
  if (scoring.rubric.case_weights.empty() || is_all_right(cases)) {
    const auto right = std::ranges::count_if(cases, has_right_result);
    return ledger.add(fmt::format("right results in {} of {}, which share {} points", right,
                                  counted(cases.size(), "case"), points_text(share)),
                      share * static_cast<double>(right) / static_cast<double>(cases.size()));
  }
  std::vector<Part> parts;
  for (std::size_t index = 0; index < cases.size(); ++index) {
    const bool is_right = has_right_result(cases[index]);
    parts.push_back({fmt::format("{} result in \"{}\"", is_right ? "the right" : "no right", cases[index].name),
                     scoring.case_weights[index], is_right});
  }
  add_parts(ledger, parts, share);
}

std::string standing_of(const Criterion& requirement) {
  return fmt::format("{} \"{}\"", requirement.passed ? "meets" : "does not meet", requirement.name);
}

std::vector<Part> requirement_parts(const Scoring& scoring) {
  std::vector<Part> parts;
  for (const Criterion& requirement : scoring.verdict.exercise->requirements) {
    const double weight = amount_for(requirement.id, scoring.rubric.requirement_weights, 1);
    if (requirement.is_gate || scoring.rubric.bonus.contains(requirement.id) || weight == 0) continue;
    parts.push_back({standing_of(requirement), weight, requirement.passed});
  }
  return parts;
}

void add_bonus(Ledger& ledger, const Scoring& scoring) {
  if (scoring.rubric.bonus.empty()) return;
  if (!is_all_right(scoring.verdict.exercise->cases)) return ledger.add("bonus points need every result right", 0);
  for (const Criterion& requirement : scoring.verdict.exercise->requirements) {
    if (!scoring.rubric.bonus.contains(requirement.id)) continue;
    ledger.add("for a bonus, it " + standing_of(requirement),
               requirement.passed ? scoring.rubric.bonus.at(requirement.id) : 0);
  }
}

void deduct_listed_rules(Ledger& ledger, const Scoring& scoring) {
  std::set<std::string> charged;
  // Errors come first, so a rule that is an error too is charged as one.
  for (const Finding& finding : scoring.verdict.findings) {
    const Rubric::Amounts& percents = is_error(finding) ? scoring.rubric.deductions : scoring.rubric.warning_deductions;
    const bool is_first = charged.insert(finding.rule).second;
    if (!is_first || !percents.contains(finding.rule) || finding.rule == wrong_result_rule) continue;
    ledger.deduct(fmt::format("the {} `{}`", is_error(finding) ? "error" : "warning", finding.rule),
                  (finding.where.line > 0 ? fmt::format("in line {}, ", finding.where.line) : "") + finding.message,
                  percents.at(finding.rule));
  }
}

/// The faults that the rubric does not list cost one deduction, for the worst of them.
void deduct_other_faults(Ledger& ledger, const Scoring& scoring) {
  const Rubric& rubric = scoring.rubric;
  const Criteria& cases = scoring.verdict.exercise->cases;
  const Criterion& worst = worst_of(cases);
  if (!is_all_right(cases)) {
    ledger.deduct(has_right_result(worst) ? "an error" : "a wrong or missing result", fault_in(worst),
                  amount_for(wrong_result_rule, rubric.deductions, error_percent));
    if (!rubric.deductions.contains(wrong_result_rule)) return;
  }
  if (worst.outcome == CaseOutcome::clean) return;
  const auto deduct = [&](bool is_untidy, const std::string& example) {
    ledger.deduct(is_untidy ? "a leak or a forbidden warning" : "an error", example,
                  is_untidy ? untidy_percent : error_percent);
  };
  if (!ledger.has_deductions()) return deduct(worst.outcome == CaseOutcome::untidy, fault_in(worst));

  const Finding* untidy = nullptr;
  for (const Finding& finding : scoring.verdict.findings) {
    if (!is_error(finding) || rubric.deductions.contains(finding.rule)) continue;
    if (finding.rule != leak_rule && std::ranges::count(rubric.forbidden_warnings, finding.rule) == 0) {
      return deduct(false, finding.message);
    }
    if (untidy == nullptr) untidy = &finding;
  }
  if (untidy != nullptr) deduct(true, untidy->message);
}

Score score_of_pass(const Scoring& scoring) {
  Ledger ledger;
  ledger.add("passed", scoring.possible);
  add_bonus(ledger, scoring);
  deduct_listed_rules(ledger, scoring);
  Score score = ledger.closed(scoring.possible);
  if (scoring.rubric.bonus.empty() && !ledger.has_deductions()) score.explanation = "passed";
  score.has_passed = true;
  return score;
}

Score partial_score(const Scoring& scoring) {
  const auto& [verdict, skeleton, possible, rubric, case_weights] = scoring;
  const Criteria& cases = verdict.exercise->cases;
  if (std::ranges::none_of(cases, has_right_result)) {
    return {.explanation = fmt::format("no case has the right result ({})", worst_fault_of(verdict))};
  }
  if (!improves_on(skeleton, verdict)) {
    const bool is_step_back = !is_all_right(cases) && skeleton.exercise && is_all_right(skeleton.exercise->cases);
    return {.explanation = fmt::format("it is no better than the skeleton: {} ({})",
                                       is_step_back ? "that gives every result right, and this does not"
                                                    : "no further result is right, and its mistake remains",
                                       worst_fault_of(verdict))};
  }
  const std::vector<Part> requirements = requirement_parts(scoring);
  if (worst_of(cases).outcome == CaseOutcome::clean && is_all_right(cases) &&
      std::ranges::all_of(requirements, &Part::is_earned)) {
    return score_of_pass(scoring);
  }
  const double case_share = requirements.empty() ? possible : rounded_points(possible * (rubric.case_percent / 100.0));
  Ledger ledger;
  add_cases(ledger, scoring, case_share);
  if (is_all_right(cases)) {
    add_parts(ledger, requirements, possible - case_share);
  } else if (!requirements.empty()) {
    ledger.add(
        fmt::format("the {} points of the requirements need every result right", points_text(possible - case_share)),
        0);
  }
  add_bonus(ledger, scoring);
  deduct_listed_rules(ledger, scoring);
  deduct_other_faults(ledger, scoring);
  return ledger.closed(possible);
}

/// Null if there is none. A case that was not run may owe that to the tool's own limit.
const Criterion* failed_gate(const ExerciseOutcome& outcome) {
  for (const Criterion& requirement : outcome.requirements) {
    if (requirement.is_gate && has_failed(requirement)) return &requirement;
  }
  const bool is_all_judged = worst_of(outcome.cases).outcome != CaseOutcome::no_verdict;
  for (const Criterion& judged_case : outcome.cases) {
    const bool is_wrong = is_all_judged ? !has_right_result(judged_case) : judged_case.outcome == CaseOutcome::wrong;
    if (judged_case.is_gate && is_wrong) return &judged_case;
  }
  return nullptr;
}

Score score_of_failure(const Scoring& scoring) {
  const Verdict& skeleton = scoring.skeleton;
  if (const Criterion* const gate = failed_gate(*scoring.verdict.exercise)) {
    return {.explanation = fmt::format("every point depends on \"{}\", which fails: {}", gate->name, gate->message)};
  }
  if (skeleton.status == Status::no_verdict) {
    return {.is_settled = false, .explanation = "no verdict on the skeleton: " + skeleton.reason};
  }
  if (skeleton.status == Status::passed) {
    return {.is_settled = false,
            .explanation = "no verdict: the exercise's skeleton passes, so nothing can be measured against it"};
  }
  Score score = partial_score(scoring);
  if (const Criterion& open = worst_of(scoring.verdict.exercise->cases); open.outcome == CaseOutcome::no_verdict) {
    score.is_settled = false;
    score.explanation =
        fmt::format("no verdict on the case \"{}\"{}", open.name, open.was_judged ? "" : ": " + open.message);
  }
  return score;
}

}  // namespace

Score score_of(const Verdict& full_verdict, const Verdict& skeleton, int possible_points, const Rubric& rubric) {
  Scoring scoring{under_rubric(full_verdict, rubric), under_rubric(skeleton, rubric), possible_points, rubric};
  const Verdict& verdict = scoring.verdict;
  if (verdict.status == Status::passed) return score_of_pass(scoring);
  for (const Finding& finding : verdict.findings) {
    if (finding.rule != resource_limit_rule && finding.rule != forbidden_call_rule) continue;
    return {.explanation = finding.is_hidden ? fmt::format("it was stopped in a hidden case ({})", finding.rule)
                                             : finding.message};
  }
  if (verdict.status == Status::compile_error) return {.explanation = "it does not compile"};
  if (verdict.status == Status::no_verdict)
    return {.is_settled = false, .explanation = "no verdict: " + verdict.reason};
  if (!full_verdict.exercise || full_verdict.exercise->cases.empty()) return {.explanation = "no case could be run"};
  for (const Criterion& judged_case : full_verdict.exercise->cases) {
    scoring.case_weights.push_back(amount_for(judged_case.name, rubric.case_weights, 1));
  }
  return score_of_failure(scoring);
}

double rounded_points(double points) {
  return std::round(points * 100) / 100 + 0.0;  // The sum turns -0 into 0.
}

std::string points_text(double points) {
  return fmt::format("{:.12g}", rounded_points(points));
}

std::string step_text(const std::string& reason, double points) {
  return fmt::format("{}: {}{}", reason, rounded_points(points) < 0 ? "-" : "+", points_text(std::abs(points)));
}

}  // namespace memlings::classroom
