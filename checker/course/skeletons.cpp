#include "course/skeletons.hpp"

#include <unistd.h>

#include "course/installed.hpp"
#include "course/stored_files.hpp"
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
  return exercise.course_file.parent_path().parent_path().parent_path();
}

void write_if_possible(const fs::path& path, std::string_view bytes) {
  try {
    write_file_atomically(path, bytes);
  } catch (const ToolError&) {
    // On a full disk a check is still worth more than its bookkeeping; the next command tries again.
  }
}

}  // namespace

std::string original_skeleton(const Exercise& exercise) {
  if (fs::exists(exercise.skeleton)) return read_file(exercise.skeleton);
  return read_file(exercise.course_file.empty() ? exercise.file : exercise.course_file);
}

std::optional<std::string> committed_version(const Exercise& exercise) {
  if (!fs::exists(course_root(exercise) / ".git")) return std::nullopt;
  try {
    const Capture git =
        capture({.arguments = {"git", "cat-file", "blob", "HEAD:./" + exercise.course_file.filename().string()},
                 .environment = {"GIT_TRACE"},
                 .working_dir = exercise.course_file.parent_path()});
    return git.succeeded() ? std::optional(git.output) : std::nullopt;
  } catch (const ToolError&) {
    return std::nullopt;  // Git is not installed.
  }
}

void keep_skeleton(const Exercise& exercise) {
  if (is_installed(course_root(exercise)) || ::access(course_root(exercise).c_str(), W_OK) != 0) return;
  const std::optional<std::string> kept = read_if_possible(exercise.skeleton);
  const std::optional<std::string> present = read_if_possible(exercise.course_file);
  if (!kept) {
    std::optional<std::string> skeleton = committed_version(exercise);
    if (!skeleton) skeleton = present;
    if (skeleton) write_if_possible(exercise.skeleton, *skeleton);
  } else if (present && present != kept && !is_attempt(exercise, *present) && present == committed_version(exercise)) {
    write_if_possible(exercise.skeleton, *present);
  }
}

void note_attempt(const Exercise& exercise, std::string_view source) {
  if (exercise.file == exercise.course_file) write_if_possible(attempt_note(exercise), fingerprint(source));
}

bool is_attempt(const Exercise& exercise, std::string_view source) {
  return read_if_possible(attempt_note(exercise)) == fingerprint(source);
}

void forget_attempt(const Exercise& exercise) {
  std::error_code ignored;
  fs::remove(attempt_note(exercise), ignored);
  const std::optional<std::string> proved = read_if_possible(exercise.course_file);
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
    replace_keeping_old(exercise.skeleton, "replaced", read_file(exercise.course_file));
  } catch (const ToolError&) {
    exercise.skeleton = exercise.course_file;
  }
}

std::optional<fs::path> restore_skeleton(const Exercise& exercise) {
  const std::string skeleton = original_skeleton(exercise);
  if (read_if_possible(exercise.file) == skeleton) return std::nullopt;
  if (fs::exists(exercise.file)) return replace_keeping_old(exercise.file, "backup", skeleton);
  write_file_atomically(exercise.file, skeleton);
  return std::nullopt;
}

}  // namespace memlings
