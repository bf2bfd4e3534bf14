#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/configuration.hpp"
#include "cli/console.hpp"
#include "cli/console_session.hpp"
#include "course/installed.hpp"
#include "course/scaffold.hpp"
#include "judge/authoring/program_import.hpp"
#include "support/errors.hpp"

namespace memlings {
namespace {

namespace fs = std::filesystem;

struct NewOptions {
  std::string exercise;  ///< LESSON/NAME.
  std::string from;
  ImportRequest program;
};

int new_command(const CommonOptions& common, const NewOptions& options) {
  const Installation installation = locate_installation();
  const Workspace workspace = find_workspace(fs::current_path(), installation.home);
  if (workspace.is_handout)
    throw UsageError("this is a handout; add the exercise to the course, and hand it out again");
  // The last folder gets the exercise, so it alone may be new.
  std::vector<std::string> others = common.courses;
  if (!others.empty()) others.pop_back();
  std::vector<fs::path> roots{installation.home};
  roots.insert(roots.end(), workspace.added_courses.begin(), workspace.added_courses.end());
  roots = with_courses(roots, others);
  if (!common.courses.empty()) {
    const fs::path target = fs::weakly_canonical(fs::absolute(common.courses.back()) / "x").parent_path();
    if (target == installation.home) roots.clear();
    std::erase(roots, target);
    roots.push_back(target);
  }
  if (is_installed(roots.back())) {
    throw UsageError("the installed course takes no new exercises; name a folder of your own with `--course DIR`");
  }
  ImportRequest request = options.program;
  request.folder = options.from;
  const ImportedProgram imported = options.from.empty() ? ImportedProgram{} : import_program(request);
  const Scaffold added =
      add_exercise(roots, options.exercise, options.from.empty() ? std::nullopt : std::optional(imported.exercise));
  Page page = page_for(Channel::output);
  for (const fs::path& file : added.files) page.prose({{"wrote "}, {fs::proximate(file).string()}}, 2);
  page.gap();
  for (const std::string& remark : imported.remarks) page.prose({{remark}}, 2);
  page.gap().prose(
      {{options.from.empty() ? "students get the driver under checks/" : "students get all but solutions/"},
       {"; cases to hide from them go into "},
       {fs::proximate(added.hidden_cases).string()}},
      2);
  page.prose({{fmt::format("make it your own, and prove it with `memlings selfcheck {}`{}", added.name,
                           common.courses.empty() ? "" : " and the same --course")}},
             2);
  print(Channel::output, page);
  return exit_passed;
}

}  // namespace

Action declare_new(CLI::App& command, CommonOptions& common) {
  const auto options = std::make_shared<NewOptions>();
  command.add_option("EXERCISE", options->exercise, "LESSON/NAME; it goes into the last --course")->required();
  CLI::Option* const from =
      command.add_option("--from", options->from, "make it of this working program")->type_name("DIR");
  const auto add = [&](const char* name, std::vector<std::string>& values, const char* type, const char* help) {
    command.add_option(name, values, help)->type_name(type)->needs(from);
  };
  add("--submit", options->program.submit, "FILE", "a file that students write; else those with kernels");
  add("--case", options->program.cases, "ARGUMENTS", "the arguments of a run; else a guess");
  add("--output", options->program.outputs, "FILE", "a file that the program writes, to be compared");
  add("--ignore", options->program.ignored, "TEXT", "lines that hold it are not compared");
  return [&common, options] { return new_command(common, *options); };
}

}  // namespace memlings
