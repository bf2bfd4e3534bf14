#include <fmt/core.h>

#include <algorithm>

#include "real_gpu/sanitizer_output.hpp"
#include "real_gpu/second_opinion.hpp"
#include "support/text.hpp"

namespace memlings {
namespace {

const char* conclusion(bool simulator_objects, bool card_objects) {
  if (simulator_objects && card_objects) return "card and simulator agree: there is a mistake";
  if (card_objects) {
    return "card and simulator disagree: the card shows a mistake that the simulator missed; please tell us of it";
  }
  if (simulator_objects) {
    return "card and simulator disagree: the card hid the mistake this time, as cards often do; the verdict stands";
  }
  return "card and simulator agree: there is no error";
}

void add_cards_findings(std::vector<Finding>& findings, const Opinion& opinion, bool simulator_objects) {
  const auto add = [&](const Finding& finding) {
    if (Finding* const known = add_unless_known(findings, finding)) known->notes.push_back({{}, finding.message});
  };
  for (const Finding& finding : opinion.wrong_results) {
    if (simulator_objects) {
      // It follows from the mistake that the simulator has named.
      std::find_if(findings.begin(), findings.end(), is_error)->notes.push_back({{}, finding.message});
    } else {
      add(finding);
    }
  }
  for (const Finding& finding : opinion.sanitizer_findings) add(finding);
}

}  // namespace

void add_opinion(Verdict& verdict, const RealCard& card, const Opinion& opinion) {
  std::vector<std::string> lines = opinion.lines;
  CardSummary summary{.card = card.name,
                      .driver_version = card.driver_version,
                      .reason = opinion.absent_because,
                      .sanitizer_tools = opinion.sanitizer_tools,
                      .standard_output = opinion.standard_output,
                      .answer_time = opinion.answer_time,
                      .reference_time = opinion.reference_time};
  if (!opinion.absent_because.empty()) {
    summary.status = opinion.was_sent ? CardSummary::Status::no_verdict : CardSummary::Status::skipped;
    lines.push_back((opinion.was_sent ? "no second opinion: " : "it stays on the simulator: ") +
                    opinion.absent_because);
  } else {
    const bool simulator_objects = first_error(verdict.findings) != nullptr;
    const bool card_objects =
        first_error(opinion.wrong_results) != nullptr || first_error(opinion.sanitizer_findings) != nullptr;
    add_cards_findings(verdict.findings, opinion, simulator_objects);
    if (!opinion.sanitizer_tools.empty()) {
      lines.push_back(fmt::format("compute-sanitizer ({}) reports {}", joined(opinion.sanitizer_tools, ", "),
                                  opinion.sanitizer_findings.empty() ? "nothing" : "what is shown above"));
    }
    lines.emplace_back(conclusion(simulator_objects, card_objects));
    summary.status = card_objects ? CardSummary::Status::failed : CardSummary::Status::passed;
    summary.agrees = simulator_objects == card_objects;
    if (card_objects) verdict.status = Status::failed;
  }
  verdict.sections.push_back({fmt::format("on the card ({}, driver {})", card.name, card.driver_version),
                              std::move(lines), std::move(summary)});
}

}  // namespace memlings
