#include "classroom/results/first_release.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "classroom/results/upload_history.hpp"
#include "classroom/results/written_files.hpp"
#include "classroom/scoring/override_ties.hpp"
#include "classroom/text_forms.hpp"
#include "course/stored_files.hpp"

namespace memlings::classroom {
namespace {

namespace fs = std::filesystem;

/// The words of a command that was quoted by `shell_word`.
std::vector<std::string> command_words(std::string_view command) {
  std::vector<std::string> words(1);
  bool is_quoted = false;
  bool is_escaped = false;
  for (const char letter : command) {
    const bool is_plain = std::exchange(is_escaped, false) || (is_quoted && letter != '\'');
    if (is_plain || !contains("' \\", {&letter, 1})) {
      words.back() += letter;
    } else if (letter == ' ') {
      words.emplace_back();
    } else {
      is_quoted = is_quoted != (letter == '\'');
      is_escaped = letter == '\\';
    }
  }
  return words;
}

/// What the folder shows of the last run that finished.
class LastRun {
 public:
  explicit LastRun(const ResultsFolder& results) : results_(results) {
    const ScoreTable scores = results.scores();
    if (scores.empty()) return;
    for (const char* name : {"grades.csv", "intake.csv", "results.json", "junit.xml", "index.html", "upload.csv",
                             "upload.xls", "state/assignment.toml"}) {
      if (fs::exists(fs::symlink_status(results.root() / name))) files[name] = {WrittenFiles::unknown};
    }
    std::vector<Student> students;
    for (const auto& [label, own_scores] : scores) students.push_back({label});
    name_folders(students);
    for (const Student& student : students) add(student, scores.at(student.label));
  }

  WrittenFiles::Fingerprints files;
  OverrideTies ties;
  UploadHistory uploads;

 private:
  void add(const Student& student, const ScoreTable::mapped_type& scores) {
    files[fmt::format("feedback/{}.html", student.folder)] = {WrittenFiles::unknown};
    for (const auto& [exercise, score] : scores) {
      if (exercise == whole_assignment) {
        if (files.contains("upload.csv") || files.contains("upload.xls"))
          uploads.unrecorded_totals[student.label] = score;
        continue;
      }
      const std::string skeleton = add_source(fmt::format("skeletons/{}.cu", exercise));
      const std::string source = add_source(fmt::format("sources/{}/{}.cu", student.folder, exercise));
      const bool is_checked = !source.empty() && likeness_of(source) != likeness_of(skeleton);
      ties.shown[student.label][exercise] = is_checked ? fingerprint(source) : "";
    }
  }

  /// Returns its text. It is unchanged if it is one of the answers that the folder keeps.
  std::string add_source(const std::string& name) {
    std::string text = read_if_possible(results_.root() / name).value_or("");
    if (results_.has_answer(text)) files[name] = {fingerprint(text)};
    return text;
  }

  const ResultsFolder& results_;
};

}  // namespace

std::vector<std::string> courses_of_first_release(const ResultsFolder& results) {
  const fs::path file = results.root() / "results.json";
  std::error_code missing;
  if (results.scores().empty() || !fs::exists(file, missing)) return {};
  const nlohmann::json document = nlohmann::json::parse(read_file(file), nullptr, false);
  if (!document.is_object()) return {};
  std::vector<std::string> words;
  for (const nlohmann::json& student : document.value("students", nlohmann::json::array())) {
    if (words.size() <= 1) words = command_words(student.value("reproduce", ""));
  }
  std::vector<std::string> courses;
  for (std::size_t index = 1; index < words.size(); ++index) {
    if (words[index - 1] == "--course") courses.push_back(words[index]);
  }
  return courses;
}

void add_missing_records(const ResultsFolder& results) {
  if (WrittenFiles::has_record(results.root())) return;
  const LastRun last_run(results);
  if (!results.record(OverrideTies::record_name)) last_run.ties.keep(results);
  if (!results.record(UploadHistory::record_name)) last_run.uploads.keep(results);
  WrittenFiles::write_record(results.root(), last_run.files);
}

}  // namespace memlings::classroom
