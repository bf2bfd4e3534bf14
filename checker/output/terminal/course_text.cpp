#include "output/terminal/course_text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace memlings {

std::size_t write_exercise_list(Page& page, const std::vector<ListedExercise>& exercises) {
  std::size_t name_columns = 0;
  for (const ListedExercise& exercise : exercises) name_columns = std::max(name_columns, exercise.name.size());
  std::size_t current_line = 0;
  std::string lesson;
  for (const ListedExercise& exercise : exercises) {
    if (exercise.lesson != lesson) page.gap().clipped({{exercise.lesson, Ink::bold}, {"  " + exercise.lesson_title}});
    lesson = exercise.lesson;
    if (exercise.is_current) current_line = page.lines().size();
    page.clipped({{exercise.is_current ? "> " : "  ", Ink::bold},
                  exercise.is_done ? Span{"done  ", Ink::green} : Span{"to do ", Ink::faint},
                  {fmt::format("{:{}}", exercise.name, name_columns), exercise.is_current ? Ink::inverse : Ink::plain},
                  {"  " + exercise.file, Ink::faint}});
  }
  return current_line;
}

Spans progress_bar(std::size_t done, std::size_t total, int columns) {
  const std::string count = fmt::format("] {}/{}", done, total);
  const auto length = static_cast<std::size_t>(std::max(0, columns - static_cast<int>(count.size()) - 1));
  std::size_t filled = total == 0 ? 0 : length * done / total;
  if (done > 0 && length > 0) filled = std::max<std::size_t>(filled, 1);  // The first success should show.
  return {{"["}, {std::string(filled, '#'), Ink::green}, {std::string(length - filled, '-'), Ink::faint}, {count}};
}

std::size_t write_hints(Page& page, const std::vector<std::string>& hints, std::size_t shown) {
  std::size_t newest_line = 0;
  for (std::size_t stage = 1; stage <= shown; ++stage) {
    const bool is_newest = stage == shown;
    newest_line = page.gap().lines().size();
    page.prose({{fmt::format("hint {} of {}: ", stage, hints.size()), is_newest ? Ink::yellow : Ink::faint},
                {hints.at(stage - 1), is_newest ? Ink::plain : Ink::faint}},
               2);
  }
  return newest_line;
}

}  // namespace memlings
