#include <memory>

#include "cli/command_syntax.hpp"
#include "cli/console.hpp"
#include "cli/interruption.hpp"
#include "real_gpu/second_opinion.hpp"

namespace memlings {
namespace {

struct DeviceOptions {
  bool wants_card = false;
  bool refuses_managed_memory = false;
  std::optional<RealCard> card;

  const RealCard& found_card() {
    if (!card) card = find_card();
    return *card;
  }
};

void ask_card(DeviceOptions& options, const Judged& judged, Verdict& verdict) {
  if (!options.wants_card) return;
  const RealCard& card = options.found_card();
  if (interrupted()) return;
  StatusLine status;
  if (!judged.is_one_of_many) status.show({{"asking the " + card.name + "…", Ink::faint}});
  const CardUse use{judged.installation, card, !options.refuses_managed_memory, &interrupted()};
  const Opinion opinion = judged.program != nullptr
                              ? opinion_on_program(use, *judged.program, verdict)
                              : opinion_on_answer(use, *judged.exercise, {judged.file, judged.seed}, verdict);
  add_opinion(verdict, card, opinion);
  // A list shows no sections, and "passed" alone would suggest that the card had agreed.
  if (judged.is_one_of_many && !opinion.absent_because.empty()) {
    warn(judged.exercise->name + ": " + verdict.sections.back().lines.back());
  }
}

}  // namespace

void add_device_option(Commands& commands) {
  const auto options = std::make_shared<DeviceOptions>();
  for (const char* name : {"check", "run"}) {
    CommandSyntax& command = commands.existing(name);
    command.value("--device", "sim|gpu", "with gpu, a real card gives a second opinion after the simulator",
                  [options](const std::string& device) { options->wants_card = device == "gpu"; });
    command.flag("--no-managed", options->refuses_managed_memory,
                 "keep programs that use managed memory off the real card");
  }
  // Without a card the program should not run at all.
  commands.common().before_run.emplace_back([options](RunRequest&) {
    if (options->wants_card) options->found_card();
  });
  commands.common().after_verdict.emplace_back(
      [options](const Judged& judged, Verdict& verdict) { ask_card(*options, judged, verdict); });
}

}  // namespace memlings
