#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/console_session.hpp"
#include "course/skeletons.hpp"

namespace memlings {
namespace {

int reset_command(const CommonOptions& common, const std::string& name) {
  const Session session = open_session(common);
  session.require_workspace();
  for (const Exercise* exercise : session.course.find(name).exercises) {
    const std::vector<std::filesystem::path> backups = restore_skeleton(*exercise);
    Page page = page_for(Channel::output);
    page.prose({{session.shown_path(exercise->file), Ink::bold},
                {backups.empty() ? " is the skeleton" : " is the skeleton again"}},
               2);
    for (const auto& backup : backups) page.prose({{"  your version is kept as " + session.shown_path(backup)}}, 2);
    print(Channel::output, page);
  }
  return exit_passed;
}

}  // namespace

Action declare_reset(CLI::App& command, CommonOptions& common) {
  const auto options = std::make_shared<std::string>();
  command.add_option("NAME", *options, "an exercise or lesson")->required();
  return [&common, options] { return reset_command(common, *options); };
}

}  // namespace memlings
