#include "classroom/handouts/handout.hpp"
#include "classroom/tasks/class_list.hpp"
#include "cli/assignment_options.hpp"
#include "cli/configuration.hpp"
#include "cli/console.hpp"
#include "cli/interruption.hpp"
#include "judge/parallel.hpp"
#include "output/terminal/course_text.hpp"
#include "support/errors.hpp"
#include "support/wording.hpp"

namespace memlings {
namespace {

struct HandoutOptions {
  classroom::AssignmentChoice assignment;
  std::string folder;
  std::string roster;
  classroom::PackageChoice package{.version = build_configuration.version};
};

int handout_command(const CommonOptions& common, const HandoutOptions& options) {
  const Session session = open_session(common);
  classroom::Assignment assignment = classroom::assignment_with_solutions(session, options.assignment);
  classroom::enrol(assignment, options.roster);
  StatusLine status;
  const auto show_progress = [&](std::size_t recorded, std::size_t total) {
    if (interrupted()) throw ToolError("stopped; nothing was written");
    status.show(progress_bar(recorded, total, 40));
  };
  classroom::write_handout(session.installation, session.course, assignment,
                           {options.folder, options.package, core_count(), &interrupted(), warn, show_progress});
  status.clear();
  Page page = page_for(Channel::output);
  page.prose(classroom::summary(options.folder, assignment), 2);
  if (assignment.students.empty()) {
    page.prose({{"it has no solutions; publish it as a repository, in which students run `./memlings`"}}, 2);
  } else {
    page.prose(
        {{"it has a folder for each of " + counted(assignment.students.size(), "student") +
          ", with no solutions; give each student their own, and grade with the same assignment file and roster"}},
        2);
  }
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
  classroom::add_roster_option(command, options->roster);
  command.add_option("--package", options->package.place, "a package or channel to install; else it builds")
      ->type_name("URL");
  return [&common, options] { return handout_command(common, *options); };
}

}  // namespace memlings
