#pragma once
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "course/answer_files.hpp"

namespace memlings {

struct Scaffold {
  std::string name;
  std::vector<std::filesystem::path> files;  ///< Made or added to.
  std::filesystem::path hidden_cases;        ///< Where they would go.
};

/// An exercise that is a whole program, before it has a place.
struct NewProgram {
  FileTexts files;  ///< The skeleton, and the instructor's.
  FileTexts solution;
  std::string keys;  ///< What follows its name in `lesson.toml`.
};

/// Adds the exercise "LESSON/NAME" to the last of `roots`, the first being the installation's home. It never replaces
/// a file, and changes nothing if it throws. Without a `program` it is a small sample.
Scaffold add_exercise(const std::vector<std::filesystem::path>& roots, const std::string& typed,
                      const std::optional<NewProgram>& program = std::nullopt);

}  // namespace memlings
