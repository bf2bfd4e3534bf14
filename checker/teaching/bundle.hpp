/// @file
/// The parts of a copy of memlings that holds one assignment, and builds by itself on another machine.
#pragma once
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "course/course.hpp"
#include "grade/zip_writer.hpp"

namespace memlings::teaching {

using Files = std::vector<grade::ZipEntry>;

/// The launcher, the checker's sources and the manual.
Files program_files(const std::filesystem::path& home);

/// `lessons/` with these exercises alone, with their points and hints. Their hidden cases go into `hidden/`.
Files lesson_files(const Course& course, const std::vector<Exercise>& exercises);

/// "lessons/LESSON/NAME.cu".
std::string skeleton_name(const Exercise& exercise);

/// A file of `checker/teaching/templates/`, with each `@KEY@` replaced by its value.
std::string filled_template(const std::filesystem::path& home, const std::string& name,
                            const std::map<std::string, std::string>& values = {});

}  // namespace memlings::teaching
