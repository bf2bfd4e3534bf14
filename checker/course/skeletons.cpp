#include "course/skeletons.hpp"

#include <unistd.h>

#include "course/installed.hpp"
#include "course/stored_files.hpp"
#include "course/tasks.hpp"
#include "support/capture.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

namespace memlings {
namespace {

namespace fs = std::filesystem;

fs::path attempt_note(const Exercise& exercise) {
  return fs::path(exercise.skeleton).replace_extension(".attempt");
}

fs::path proof_note(const Exercise& exercise) {
  return fs::path(exercise.skeleton).replace_extension(".proved");
}

fs::path course_root(const Exercise& exercise) {
  return exercise.lesson_folder().parent_path().parent_path();
}

void write_if_possible(const fs::path& path, std::string_view bytes) {
  try {
    write_file_atomically(path, bytes);
  } catch (const ToolError&) {
    // On a full disk a check is still worth more than its bookkeeping; the next command tries again.
  }
}

std::string required_work(const Exercise& exercise, const fs::path& file) {
  const std::optional<std::string> work = read_work(exercise, file);
  return work ? *work : read_file(file);  // Which says why it cannot be read.
}

std::optional<std::string> committed_text(const fs::path& folder, const std::string& name) {
  try {
    const Capture git = capture({.arguments = {"git", "cat-file", "blob", "HEAD:./" + name},
                                 .environment = {"GIT_TRACE"},
                                 .working_dir = folder});
    return git.succeeded() ? std::optional(git.output) : std::nullopt;
  } catch (const ToolError&) {
    return std::nullopt;  // Git is not installed.
  }
}

}  // namespace

std::string original_skeleton(const Exercise& exercise) {
  const bool is_kept = exercise.skeleton != exercise.course_file && fs::exists(exercise.skeleton);
  std::string skeleton =
      is_kept ? read_file(exercise.skeleton)
              : required_work(exercise, exercise.course_file.empty() ? exercise.file : exercise.course_file);
  if (exercise.task.empty()) return skeleton;
  FileTexts files = files_of(exercise, in_task(exercise.task, skeleton));
  files[answer_name(exercise)] += "\n" + task_mark(exercise.task) + ": this copy was made for you; keep this line\n";
  return answer_of(exercise, files);
}

std::string solution_text(const Exercise& exercise) {
  return in_task(exercise.task, required_work(exercise, exercise.solution));
}

std::optional<std::string> committed_version(const Exercise& exercise) {
  if (!fs::exists(course_root(exercise) / ".git")) return std::nullopt;
  FileTexts committed;
  for (const auto& [name, present] : files_of(exercise, read_work(exercise, exercise.course_file).value_or(""))) {
    if (auto text = committed_text(answer_folder(exercise, exercise.course_file), name)) committed[name] = *text;
  }
  return committed.contains(answer_name(exercise)) ? std::optional(answer_of(exercise, committed)) : std::nullopt;
}

FileTexts starting_files(const Exercise& exercise) {
  FileTexts skeleton = files_of(exercise, original_skeleton(exercise));
  if (!exercise.program) return skeleton;
  FileTexts files;
  for (const auto& [name, text] : skeleton) files[exercise.name + "/" + name] = text;
  for (const std::string& name : exercise.program->given) {
    const std::string bytes = read_file(exercise.program->folder / name);
    files[exercise.name + "/" + name] = is_code_file(name) ? in_task(exercise.task, bytes) : bytes;
  }
  return files;
}

void keep_skeleton(const Exercise& exercise) {
  if (is_installed(course_root(exercise)) || ::access(course_root(exercise).c_str(), W_OK) != 0) return;
  const std::optional<std::string> kept = read_if_possible(exercise.skeleton);
  const std::optional<std::string> present = read_work(exercise, exercise.course_file);
  if (!kept) {
    std::optional<std::string> skeleton = committed_version(exercise);
    if (!skeleton) skeleton = present;
    if (skeleton) write_if_possible(exercise.skeleton, *skeleton);
  } else if (present && present != kept && !is_attempt(exercise, *present) && present == committed_version(exercise)) {
    write_if_possible(exercise.skeleton, *present);
  }
}

void note_attempt(const Exercise& exercise, std::string_view source) {
  if (exercise.file != exercise.course_file) return;
  // An ordinary skeleton is one file, whatever headers the student has added.
  const std::string work = exercise.program ? std::string(source) : files_of(exercise, source)[answer_name(exercise)];
  write_if_possible(attempt_note(exercise), fingerprint(work));
}

bool is_attempt(const Exercise& exercise, std::string_view source) {
  return read_if_possible(attempt_note(exercise)) == fingerprint(source);
}

void forget_attempt(const Exercise& exercise) {
  std::error_code ignored;
  fs::remove(attempt_note(exercise), ignored);
  const std::optional<std::string> proved = read_work(exercise, exercise.course_file);
  if (!proved || *proved == original_skeleton(exercise)) return;
  // In a checkout it may still be a student's attempt, so `reset` goes on with the copy.
  if (exercise.is_added) {
    write_if_possible(exercise.skeleton, *proved);
  } else {
    write_if_possible(proof_note(exercise), fingerprint(*proved));
  }
}

bool is_proved(const Exercise& exercise, std::string_view source) {
  return read_if_possible(proof_note(exercise)) == fingerprint(source);
}

void take_file_as_skeleton(Exercise& exercise) {
  try {
    replace_keeping_old(exercise.skeleton, "replaced", required_work(exercise, exercise.course_file));
  } catch (const ToolError&) {
    exercise.skeleton = exercise.course_file;
  }
}

std::vector<fs::path> restore_skeleton(const Exercise& exercise) {
  std::vector<fs::path> backups;
  for (const auto& [name, skeleton] : files_of(exercise, original_skeleton(exercise))) {
    const fs::path file = answer_folder(exercise, exercise.file) / name;
    if (!fs::exists(file)) {
      write_file_atomically(file, skeleton);
    } else if (read_if_possible(file) != skeleton) {
      backups.push_back(replace_keeping_old(file, "backup", skeleton));
    }
  }
  return backups;
}

}  // namespace memlings
