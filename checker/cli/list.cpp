#include <algorithm>

#include "cli/command_syntax.hpp"
#include "cli/console.hpp"
#include "cli/session.hpp"
#include "output/json/json.hpp"

namespace memlings {
namespace {

int list_command(const CommonOptions& common) {
  Session session(common);
  if (!session.has_workspace()) warn("this folder is in no workspace; `memlings init DIR` makes one");
  session.repair_progress();
  const std::vector<ListedExercise> exercises = session.listing();
  if (common.as_json) {
    print(Channel::output, exercises_json(exercises));
    return exit_passed;
  }
  const auto done = std::count_if(exercises.begin(), exercises.end(), [](auto& each) { return each.is_done; });
  Page page = page_for(Channel::output);
  write_exercise_list(page, exercises);
  print(Channel::output, page.gap().clipped(progress_bar(static_cast<std::size_t>(done), exercises.size(), 60)));
  return exit_passed;
}

}  // namespace

void add_list_command(Commands& commands) {
  commands.add_json_flag(commands.add_with("list", "list the exercises, and which are done", list_command));
}

}  // namespace memlings
