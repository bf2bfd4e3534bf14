#pragma once
#include <filesystem>
#include <string>

#include "course/course.hpp"

namespace memlings {

/// The course as `checker/output/site/book.py` reads it. The files that it names are written to `scratch`.
std::string describe_course(const Course& course, const std::filesystem::path& scratch);

}  // namespace memlings
