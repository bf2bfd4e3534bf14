#include "classroom/handouts/handout.hpp"
#include "cli/assignment_options.hpp"
#include "cli/configuration.hpp"
#include "cli/console.hpp"
#include "cli/interruption.hpp"
#include "judge/parallel.hpp"
#include "output/terminal/course_text.hpp"
#include "support/errors.hpp"

namespace memlings {
namespace {

struct HandoutOptions {
  classroom::AssignmentChoice assignment;
  std::string folder;
  classroom::PackageChoice package{.version = build_configuration.version};
};

int handout_command(const CommonOptions& common, const HandoutOptions& options) {
  const Session session = open_session(common);
  const classroom::Assignment assignment = classroom::assignment_with_solutions(session, options.assignment);
  StatusLine status;
  const auto show_progress = [&](std::size_t recorded) {
    if (interrupted()) throw ToolError("stopped; nothing was written");
    status.show(progress_bar(recorded, assignment.exercises.size(), 40));
  };
  classroom::write_handout(session.installation, session.course, assignment,
                           {options.folder, options.package, core_count(), &interrupted(), warn, show_progress});
  status.clear();
  Page page = page_for(Channel::output);
  page.prose(classroom::summary(options.folder, assignment), 2);
  page.prose({{"it has no solutions; publish it as a repository, in which students run `./memlings`"}}, 2);
  if (!options.package.place.empty()) {
    page.prose({{"students can read the package, which holds the solutions of the course that it was built from"}}, 2);
  }
  print(Channel::output, page);
  return exit_passed;
}

}  // namespace

Action declare_handout(CLI::App& command, CommonOptions& common) {
  const auto options = std::make_shared<HandoutOptions>();
  command.add_option("DIR", options->folder, "a new folder")->required();
  classroom::add_assignment_options(command, options->assignment);
  command.add_option("--package", options->package.place, "a package or channel to install; else it builds")
      ->type_name("URL");
  return [&common, options] { return handout_command(common, *options); };
}

}  // namespace memlings
