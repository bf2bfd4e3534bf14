#include "cli/solution.hpp"

#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/console_session.hpp"
#include "compile/source_text.hpp"
#include "course/answer_files.hpp"
#include "output/terminal/difference.hpp"
#include "support/errors.hpp"

namespace memlings {
namespace {

struct SolutionOptions {
  std::string name;
  bool is_confirmed = false;
};

int solution_command(const CommonOptions& common, const SolutionOptions& options) {
  Session session = open_session(common);
  session.require_workspace();
  repair_progress(session);
  const Exercise& exercise = session.exercise_named(options.name);
  require_solution(exercise);
  if (!options.is_confirmed && !session.progress.is_done(exercise) &&
      !confirm(fmt::format("{} is not done yet. Show the solution anyway?", exercise.name))) {
    const std::string advice = fmt::format("try `memlings hint {}`, or add --yes to see the solution", exercise.name);
    if (!is_terminal(Channel::input)) throw UsageError("no one answered yes; " + advice);
    print(Channel::error, page_for(Channel::error).prose({{advice}}));
    return exit_passed;
  }
  Page page = page_for(Channel::output);
  write_solution(page, session, exercise);
  print(Channel::output, page);
  return exit_passed;
}

}  // namespace

void require_solution(const Exercise& exercise) {
  if (!exercise.has_solution()) throw UsageError(fmt::format("`{}` comes without its solution", exercise.name));
}

void write_solution(Page& page, const Session& session, const Exercise& exercise) {
  require_solution(exercise);
  for (const auto& [name, bytes] : files_of(exercise, solution_text(exercise))) {
    const std::filesystem::path own = answer_folder(exercise, exercise.file) / name;
    const std::filesystem::path reference = answer_folder(exercise, exercise.solution) / name;
    const std::string students = std::filesystem::exists(own) ? read_source(own) : "";
    page.gap().prose({{"- yours: " + session.shown_path(own), Ink::red}}, 2);
    page.prose({{"+ the reference: " + session.shown_path(reference), Ink::green}}, 2).gap();
    if (!write_difference(page, students, decode_source(bytes, reference.string()))) {
      page.gap().prose({{"your file is the same as the reference"}});
    }
  }
}

Action declare_solution(CLI::App& command, CommonOptions& common) {
  const auto options = std::make_shared<SolutionOptions>();
  command.add_option("NAME", options->name, "an exercise; else the current one");
  command.add_flag("--yes", options->is_confirmed, "do not ask, though the exercise is not done");
  return [&common, options] { return solution_command(common, *options); };
}

}  // namespace memlings
