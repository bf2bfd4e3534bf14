#include <fmt/core.h>

#include "output/json/json_text.hpp"
#include "real_gpu/sanitizer_output.hpp"
#include "real_gpu/second_opinion.hpp"
#include "support/text.hpp"

namespace memlings {
namespace {

RawJson timing_json(const std::optional<Timing>& timing) {
  if (!timing) return {"null"};
  return JsonObject().add("median", timing->median).add("low", timing->low).add("high", timing->high).done();
}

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

}  // namespace

void add_opinion(Verdict& verdict, const RealCard& card, const Opinion& opinion) {
  VerdictSection section{fmt::format("on the card ({}, driver {})", card.name, card.driver_version), opinion.lines,
                         "gpu"};
  const bool simulator_objects = first_error(verdict.findings) != nullptr;
  const bool card_objects = first_error(opinion.findings) != nullptr;
  const bool is_absent = !opinion.absent_because.empty();
  const char* status = card_objects ? "failed" : "passed";
  if (is_absent) {
    status = opinion.was_sent ? "no-verdict" : "skipped";
    section.lines.push_back((opinion.was_sent ? "no second opinion: " : "it stays on the simulator: ") +
                            opinion.absent_because);
  } else {
    std::size_t complaints = 0;
    for (const Finding& finding : opinion.findings) {
      const bool is_sanitizers = finding.message.find("compute-sanitizer") != std::string::npos;
      complaints += is_sanitizers ? 1 : 0;
      // A wrong result or a crash on the card follows from the mistake that the simulator has named.
      const bool is_consequence = simulator_objects && !is_sanitizers;
      Finding* const known = is_consequence ? &*std::find_if(verdict.findings.begin(), verdict.findings.end(), is_error)
                                            : add_unless_known(verdict.findings, finding);
      if (known != nullptr) known->notes.push_back({{}, finding.message});
    }
    if (!opinion.sanitizer_tools.empty()) {
      const std::string tools = joined(opinion.sanitizer_tools, ", ");
      section.lines.push_back(
          fmt::format("compute-sanitizer ({}) reports {}", tools, complaints == 0 ? "nothing" : "what is shown above"));
    }
    section.lines.emplace_back(conclusion(simulator_objects, card_objects));
    if (card_objects) verdict.status = Status::failed;
  }
  JsonObject seconds;
  seconds.add("yours", timing_json(opinion.answer_time)).add("reference", timing_json(opinion.reference_time));
  JsonObject json;
  json.add("card", card.name)
      .add("driver", card.driver_version)
      .add("status", status)
      .add("reason", opinion.absent_because);
  json.add("agrees", is_absent ? std::nullopt : std::optional(simulator_objects == card_objects));
  json.add("sanitizer", json_list(opinion.sanitizer_tools)).add("stdout", opinion.standard_output);
  section.json_text = json.add("seconds", seconds.done()).add("lines", json_list(section.lines)).done().text;
  verdict.sections.push_back(std::move(section));
}

}  // namespace memlings
