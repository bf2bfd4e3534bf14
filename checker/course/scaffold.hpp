#pragma once
#include <filesystem>
#include <string>
#include <vector>

namespace memlings {

struct Scaffold {
  std::string name;
  std::vector<std::filesystem::path> files;  ///< Made or added to.
  std::filesystem::path hidden_cases;        ///< Where they would go.
};

/// Adds the exercise "LESSON/NAME" to the last of `roots`, the first being the installation's home. It never replaces
/// a file, and changes nothing if it throws.
Scaffold add_exercise(const std::vector<std::filesystem::path>& roots, const std::string& typed);

}  // namespace memlings
