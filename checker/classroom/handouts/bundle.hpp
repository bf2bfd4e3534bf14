/// @file
/// The parts of a copy of memlings that holds one assignment, and builds by itself on another machine.
#pragma once
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "classroom/archives/zip_writer.hpp"
#include "course/course.hpp"

namespace memlings::classroom {

using Files = std::vector<ZipEntry>;

constexpr char container_file[] = ".devcontainer/devcontainer.json";

/// The launcher, the checker's sources and the manual.
Files program_files(const std::filesystem::path& home);

/// `lessons/` with these exercises alone, with their points and hints. Their hidden cases go into `hidden/`.
Files lesson_files(const Course& course, const std::vector<Exercise>& exercises);

/// "lessons/LESSON/NAME.cu", or the main file in "lessons/LESSON/NAME/".
std::string skeleton_name(const Exercise& exercise);

}  // namespace memlings::classroom
