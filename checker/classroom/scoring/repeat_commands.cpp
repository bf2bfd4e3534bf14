#include "classroom/scoring/repeat_commands.hpp"

#include "classroom/text_forms.hpp"
#include "support/text.hpp"

namespace memlings::classroom {
namespace {

namespace fs = std::filesystem;

/// The words that make another `grade` judge as this one does, from any folder.
std::vector<std::string> same_conditions(const Grading& grading, const Workspace& workspace) {
  std::vector<std::string> words{"--assignment", fs::canonical(grading.results.assignment_file()), "--seed",
                                 std::to_string(grading.seed)};
  for (const fs::path& course : workspace.added_courses) words.insert(words.end(), {"--course", course.string()});
  if (grading.mechanism == sandbox::Mechanism::none) words.emplace_back("--no-sandbox");
  return words;
}

}  // namespace

std::vector<std::string> array_task_command(const Grading& grading, const Workspace& workspace) {
  std::vector<std::string> words{"env",
                                 "MEMLINGS_HOME=" + grading.installation.home.string(),
                                 "MEMLINGS_CACHE=" + grading.installation.cache_dir.string(),
                                 fs::read_symlink("/proc/self/exe"),
                                 "grade",
                                 "--array-task",
                                 "--out",
                                 fs::canonical(grading.results.root())};
  for (const std::string& word : same_conditions(grading, workspace)) words.push_back(word);
  return words;
}

void add_reproducing_commands(ClassGrades& grades, const Grading& grading, const Workspace& workspace) {
  const fs::path root = fs::canonical(grading.results.root());
  std::string conditions;
  for (const std::string& word : same_conditions(grading, workspace)) conditions += " " + shell_word(word);
  for (StudentGrade& grade : grades.students) {
    bool has_source = false;
    for (const auto& [exercise, handed_in] : grade.student->answers)
      has_source = has_source || !handed_in.answer.empty();
    if (!has_source) continue;
    grade.reproduce = "memlings grade " + shell_word((root / "sources" / grade.student->folder).string()) + " --out " +
                      shell_word((root / "again" / grade.student->folder).string()) + conditions;
  }
}

}  // namespace memlings::classroom
