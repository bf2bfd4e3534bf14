#include "classroom/results/remembered_courses.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "classroom/results/first_release.hpp"
#include "support/errors.hpp"
#include "support/record.hpp"

namespace memlings::classroom {
namespace {

namespace fs = std::filesystem;

constexpr char courses_record[] = "courses";
constexpr char hidden_record[] = "hidden-cases";

std::map<std::string, std::string> hidden_files_by_exercise(const ResultsFolder& results) {
  std::map<std::string, std::string> files;
  if (const auto record = results.record(hidden_record); record && !from_record(*record, files)) {
    results.refuse_record(hidden_record, "see that the hidden cases are all there");
  }
  return files;
}

}  // namespace

std::vector<fs::path> remembered_courses(const ResultsFolder& results) {
  const std::optional<std::string> record = results.record(courses_record);
  std::vector<std::string> folders = record ? std::vector<std::string>() : courses_of_first_release(results);
  if (record && !from_record(*record, folders)) results.refuse_record(courses_record, "give each --course again");
  for (const std::string& folder : folders) {
    std::error_code missing;
    if (fs::is_directory(folder, missing)) continue;
    throw UsageError(
        fmt::format("these results were graded with --course {}, which is gone; bring it back, or give "
                    "--forget-courses and the --course folders to use from now on",
                    folder));
  }
  return {folders.begin(), folders.end()};
}

void refuse_dropped_course(const std::vector<fs::path>& remembered, const std::vector<fs::path>& courses) {
  for (const fs::path& folder : remembered) {
    if (std::find(courses.begin(), courses.end(), fs::canonical(folder)) != courses.end()) continue;
    throw UsageError(fmt::format(
        "these results were graded with --course {}; give that too, or add --forget-courses to go on without it",
        folder.string()));
  }
}

void refuse_lost_hidden_cases(const ResultsFolder& results, const std::vector<Exercise>& exercises) {
  const std::map<std::string, std::string> files_by_exercise = hidden_files_by_exercise(results);
  for (const Exercise& exercise : exercises) {
    if (!exercise.hidden_cases.empty() || !files_by_exercise.contains(exercise.name)) continue;
    throw UsageError(
        fmt::format("these results were graded with the hidden cases in {}, which are gone; bring them back, or give "
                    "--forget-courses and the --course folders to use from now on",
                    files_by_exercise.at(exercise.name)));
  }
}

void remember_courses(const ResultsFolder& results, const std::vector<fs::path>& courses,
                      const std::vector<Exercise>& exercises, bool forgets_earlier) {
  std::map<std::string, std::string> files_by_exercise;
  if (!forgets_earlier) files_by_exercise = hidden_files_by_exercise(results);
  for (const Exercise& exercise : exercises) {
    if (!exercise.hidden_cases.empty()) files_by_exercise[exercise.name] = exercise.hidden_cases.front();
  }
  results.keep_record(hidden_record, to_record(files_by_exercise));
  results.keep_record(courses_record, to_record(std::vector<std::string>(courses.begin(), courses.end())));
}

}  // namespace memlings::classroom
