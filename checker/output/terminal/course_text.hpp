#pragma once
#include <string>
#include <vector>

#include "model/listed_exercise.hpp"
#include "output/terminal/page.hpp"

namespace memlings {

/// Returns the line of the page that the current exercise is on.
std::size_t write_exercise_list(Page& page, const std::vector<ListedExercise>& exercises);

/// "[#####---------------] 14/54", at most `columns` wide.
Spans progress_bar(std::size_t done, std::size_t total, int columns);

/// The first `shown` hints, the newest standing out. Returns the line of the page on which that starts.
std::size_t write_hints(Page& page, const std::vector<std::string>& hints, std::size_t shown);

}  // namespace memlings
