/// @file
/// Cases that students do not get. `docs/platforms.md` tells where they lie.
#pragma once
#include <filesystem>
#include <string>
#include <vector>

#include "course/lesson_reader.hpp"

namespace memlings {

/// Beside `lessons/` and `solutions/`.
constexpr char hidden_folder[] = "hidden";

/// "hidden/LESSON/NAME.cpp", or for a program "hidden/LESSON/NAME/cases.toml".
std::filesystem::path hidden_cases_name(const Exercise& exercise);

/// The exercise's files of hidden cases as one text. Throws `UsageError` if one cannot be read.
std::string hidden_source(const Exercise& exercise);

/// Gives the exercises the hidden cases that `root` has for them. Throws `UsageError` for a file that seems meant as
/// such and would never run, since grades would silently lack it.
void attach_hidden_cases(const std::filesystem::path& root, bool is_added, std::vector<Lesson>& lessons);

}  // namespace memlings
