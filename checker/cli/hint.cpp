#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/console_session.hpp"
#include "output/terminal/course_text.hpp"

namespace memlings {
namespace {

int hint_command(const CommonOptions& common, const std::string& name) {
  Session session = open_session(common);
  session.require_workspace();
  repair_progress(session);
  const Exercise& exercise = session.exercise_named(name);
  const std::size_t shown = session.progress.show_next_hint(exercise);
  Page page = page_for(Channel::output);
  page.prose({{session.shown_path(exercise.file), Ink::bold}});
  write_hints(page, exercise.hints, shown);
  std::string advice = shown < exercise.hints.size() ? "run this again for the next hint" : "that was the last hint";
  if (exercise.hints.empty()) advice = "this exercise comes without hints";
  if (shown == exercise.hints.size() && exercise.has_solution()) {
    advice += fmt::format("; `memlings solution {}` shows the answer", exercise.name);
  }
  print(Channel::output, page.gap().prose({{advice, Ink::faint}}));
  return exit_passed;
}

}  // namespace

Action declare_hint(CLI::App& command, CommonOptions& common) {
  const auto options = std::make_shared<std::string>();
  command.add_option("NAME", *options, "an exercise; else the current one");
  return [&common, options] { return hint_command(common, *options); };
}

}  // namespace memlings
