#pragma once
#include <filesystem>
#include <string>
#include <vector>

#include "course/lesson_reader.hpp"

namespace memlings {

/// What a name on the command line stands for.
struct Selection {
  std::vector<const Exercise*> exercises;  ///< Never empty.
  bool is_lesson = false;
};

/// Whether `--course` can take this folder.
bool is_course_root(const std::filesystem::path& folder);

/// The lessons in the order of their folders' names.
class Course {
 public:
  /// Each root holds `lessons/`, `solutions/` and `hidden/`; an added one may hold `hidden/` alone. A lesson that two
  /// roots have gets the exercises of both.
  /// Throws `UsageError` if any lesson is broken.
  explicit Course(const std::vector<std::filesystem::path>& roots);

  /// The student edits copies under `WORKSPACE/lessons/` and not the course's own files.
  void work_in(const std::filesystem::path& workspace);

  /// Puts each of these in place of the exercise of its name.
  void replace(const std::vector<Exercise>& changed);

  const std::vector<std::filesystem::path>& roots() const { return roots_; }
  const std::vector<Lesson>& lessons() const { return lessons_; }
  std::vector<const Exercise*> exercises() const;
  std::vector<Exercise> copies_of_exercises() const;
  const Lesson& lesson_of(const Exercise& exercise) const;
  /// The first lesson that answers to this number or name, or null.
  const Lesson* lesson_called(const std::string& typed) const;

  /// Takes an exercise's name or path, or a lesson's number, name or path. Throws `UsageError` with a suggestion.
  Selection find(const std::string& typed) const;

 private:
  void add_lesson(Lesson lesson);

  std::vector<std::filesystem::path> roots_;
  std::vector<Lesson> lessons_;
};

}  // namespace memlings
