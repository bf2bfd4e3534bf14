#pragma once
#include <filesystem>
#include <vector>

#include "course/lesson_reader.hpp"

namespace memlings {

/// What a lesson's folder holds besides its skeletons, `checks/` and `lesson.toml`, relative to it.
struct LessonMaterial {
  std::vector<std::filesystem::path> given;     ///< The page and what goes with it.
  std::vector<std::filesystem::path> withheld;  ///< Of a kind that may hold an answer. Backups are not even listed.
};

/// `folder` is the lesson's own, or one that adds exercises to it.
LessonMaterial lesson_material(const Lesson& lesson, const std::filesystem::path& folder);

bool is_header(const std::filesystem::path& name);

}  // namespace memlings
