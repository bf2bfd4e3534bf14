#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/configuration.hpp"
#include "cli/console.hpp"
#include "cli/console_session.hpp"
#include "cli/interruption.hpp"
#include "course/answer_files.hpp"
#include "course/hidden_cases.hpp"
#include "judge/authoring/skeleton_choice.hpp"
#include "output/json/json.hpp"
#include "support/errors.hpp"
#include "support/wording.hpp"

namespace memlings {
namespace {

namespace fs = std::filesystem;

/// Clang's own CUDA headers fit only the toolkits that it knows, so a short header of ours stands in for them.
std::string commands_for_clangd(const Installation& installation, const Workspace& workspace, const Course& course) {
  const fs::path common = installation.home / "common";
  std::vector<EditorCommand> commands;
  for (const Exercise* exercise : course.exercises()) {
    commands.push_back(
        {.directory = workspace.root,
         .file = exercise->file,
         .arguments = {"clang++", "-xcuda", "-std=c++20", "--cuda-host-only", "-nocudainc", "-nocudalib",
                       "-Wno-unknown-cuda-version", "-I", common, "-idirafter", installation.cuda_include_dir,
                       "-include", common / "clangd_prelude.cuh", "-c", exercise->file}});
    const ProgramFlags flags = exercise->program.value_or(Program{}).flags;
    std::vector<std::string>& arguments = commands.back().arguments;
    for (const std::string& define : flags.defines) arguments.push_back("-D" + define);
    for (const std::string& dir : flags.include_dirs) {
      arguments.push_back("-I" + (answer_folder(*exercise, exercise->file) / dir).string());
    }
  }
  return compile_commands_json(commands);
}

void require_usable(const fs::path& root, const std::string& typed) {
  if (fs::exists(root) && !fs::is_directory(root)) throw UsageError(fmt::format("`{}` is a file, not a folder", typed));
  std::error_code error;
  fs::create_directories(root, error);
  if (error) throw UsageError(fmt::format("cannot make the folder `{}`: {}", typed, error.message()));
}

/// A workspace inside a course's `lessons/` or `hidden/` would count as a broken part of it.
void require_apart(const fs::path& root, const fs::path& course_root, const std::string& typed) {
  const fs::path top = *root.lexically_relative(course_root).begin();
  if (top != "." && top != "lessons" && top != hidden_folder) return;
  throw UsageError(
      fmt::format("`{}` belongs to the course itself; work there as it is, or name another folder", typed));
}

int init_command(const CommonOptions& common, const std::string& folder) {
  const Installation installation = locate_installation();
  const fs::path root = fs::weakly_canonical(fs::absolute(folder) / "x").parent_path();
  Workspace workspace = workspace_at(root);
  workspace.added_courses = with_courses(workspace.added_courses, common.courses);
  require_apart(root, installation.home, folder);
  for (const fs::path& added : workspace.added_courses) require_apart(root, added, folder);
  Course course = load_course(installation, workspace);
  std::vector<Exercise> exercises = course.copies_of_exercises();
  settle_skeletons(installation, exercises, {.cancelled = &interrupted(), .on_warning = warn});
  course.replace(exercises);
  require_usable(root, folder);
  const WorkspaceChanges changes = fill_workspace(
      workspace, course, {{"compile_commands.json", commands_for_clangd(installation, workspace, course)}});

  Page page = page_for(Channel::output);
  page.prose({{folder, Ink::bold},
              {fmt::format(" holds {}: {} added, {} renewed, {} left as you edited",
                           counted(course.exercises().size(), "exercise"), counted(changes.added.size(), "file"),
                           changes.renewed.size(), changes.edited.size())}},
             2);
  page.prose({{"to start, go to that folder and run `memlings`"}});
  print(Channel::output, page);
  return exit_passed;
}

}  // namespace

Action declare_init(CLI::App& command, CommonOptions& common) {
  const auto options = std::make_shared<std::string>();
  command.add_option("DIR", *options, "its folder")->required();
  return [&common, options] { return init_command(common, *options); };
}

}  // namespace memlings
