#pragma once
#include <string>

namespace memlings {

/// One exercise in a list of them. Paths are relative to the workspace.
struct ListedExercise {
  std::string name;
  std::string lesson;
  std::string lesson_title;
  std::string file;
  std::string solution;
  int points = 0;
  bool is_done = false;
  bool is_current = false;
};

}  // namespace memlings
