#pragma once
#include <string>
#include <vector>

#include "output/terminal/page.hpp"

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

/// Returns the line of the page that the current exercise is on.
std::size_t write_exercise_list(Page& page, const std::vector<ListedExercise>& exercises);

/// "[#####---------------] 14/54", at most `columns` wide.
Spans progress_bar(std::size_t done, std::size_t total, int columns);

/// The first `shown` hints, the newest standing out. Returns the line of the page on which that starts.
std::size_t write_hints(Page& page, const std::vector<std::string>& hints, std::size_t shown);

}  // namespace memlings
