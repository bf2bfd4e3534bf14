#include <algorithm>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/console_session.hpp"
#include "output/json/json.hpp"
#include "output/terminal/course_text.hpp"

namespace memlings {
namespace {

int list_command(const CommonOptions& common) {
  Session session = open_session(common);
  if (!session.has_workspace()) warn("this folder is in no workspace; `memlings init DIR` makes one");
  repair_progress(session);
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

Action declare_list(CLI::App& command, CommonOptions& common) {
  add_json_flag(command, common);
  return [&common] { return list_command(common); };
}

}  // namespace memlings
