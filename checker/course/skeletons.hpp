/// @file
/// In a checkout the student edits the course's own files, so a copy of each skeleton is kept in
/// `.memlings/skeletons/`. `docs/storage.md` gives the rules.
#pragma once
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "course/answer_files.hpp"

namespace memlings {

/// What a student starts with, by its name in the lesson's folder: the skeleton, and a program's given files.
FileTexts starting_files(const Exercise& exercise);

/// Makes the kept copy if there is none, and renews it if git has brought a new skeleton. A read-only course needs
/// none.
void keep_skeleton(const Exercise& exercise);

/// The exercise's files as git last committed them, if it did.
std::optional<std::string> committed_version(const Exercise& exercise);

/// Notes that these bytes are the student's work, so that committing them does not make them the skeleton.
void note_attempt(const Exercise& exercise, std::string_view source);
bool is_attempt(const Exercise& exercise, std::string_view source);

/// Takes that back, for an author whose edit has proved to be a skeleton. In a `--course` folder the edit
/// becomes the kept copy at once.
void forget_attempt(const Exercise& exercise);
bool is_proved(const Exercise& exercise, std::string_view source);

/// Makes the course's file the exercise's skeleton, and its kept copy where that can be written. The old copy stays
/// beside the new one.
void take_file_as_skeleton(Exercise& exercise);

/// Puts the skeleton in place of the student's files. Returns a backup for each in which there was something to lose.
std::vector<std::filesystem::path> restore_skeleton(const Exercise& exercise);

}  // namespace memlings
