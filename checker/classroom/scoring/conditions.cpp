#include "classroom/scoring/conditions.hpp"

#include <fmt/core.h>

#include "judge/reference_run.hpp"
#include "support/errors.hpp"
#include "support/record.hpp"
#include "support/text.hpp"

namespace memlings::classroom {
namespace {

/// An answer may include a header that the reference does not, and a macro may name one.
FileStamps stamp_course_headers(const Installation& installation, const Exercise& exercise) {
  namespace fs = std::filesystem;
  FileStamps stamps;
  for (const fs::path& dir :
       {installation.home / "common", exercise.driver.parent_path().parent_path(), exercise.solution.parent_path()}) {
    std::error_code unreadable;
    for (const fs::directory_entry& entry :
         fs::recursive_directory_iterator(dir, fs::directory_options::skip_permission_denied, unreadable)) {
      for (const char* extension : {".h", ".hpp", ".cuh", ".inc", ".inl"}) {
        if (entry.path().extension() == extension) stamps[entry.path()] = file_stamp(entry.path());
      }
    }
  }
  return stamps;
}

}  // namespace

Conditions conditions_of(const Grading& grading) {
  const Toolchain toolchain(grading.installation, &grading.cancelled);
  const bool is_isolated = grading.mechanism != sandbox::Mechanism::none;
  Conditions conditions;
  for (const Exercise& exercise : grading.assignment.exercises) {
    conditions[exercise.name] =
        fingerprint(to_record(reference_key(CheckSetup(toolchain, exercise, grading.seed)),
                              stamp_course_headers(grading.installation, exercise), is_isolated));
  }
  return conditions;
}

void forget_if_changed(const Grading& grading, const Conditions& before, const std::vector<CheckTask>& tasks) {
  const Conditions now = conditions_of(grading);
  std::string changed;
  for (const CheckTask& task : tasks) {
    if (now.at(task.exercise) == before.at(task.exercise)) continue;
    grading.results.forget_verdict(task);
    changed = task.exercise;
  }
  if (changed.empty()) return;
  throw ToolError(
      fmt::format("the exercise {} or the compiler changed while the class was graded; run the same command "
                  "again, so that all are judged alike",
                  changed));
}

}  // namespace memlings::classroom
