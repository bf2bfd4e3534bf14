#include "cli/grade_summary.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "classroom/exports/feedback_zip.hpp"
#include "classroom/exports/notices.hpp"
#include "output/terminal/course_text.hpp"
#include "support/wording.hpp"

namespace memlings::classroom {

void GradingProgress::start(std::size_t total) {
  total_ = total;
  stopwatch_ = {};
  show(0);
}

void GradingProgress::show(std::size_t done) {
  constexpr double seconds_between_lines = 30;
  const std::lock_guard lock(mutex_);
  const double seconds = stopwatch_.seconds();
  std::string time_left;
  if (done > 0 && done < total_) {
    const double left = seconds / static_cast<double>(done) * static_cast<double>(total_ - done);
    time_left =
        left < 90 ? fmt::format(", about {:.0f} s left", left) : fmt::format(", about {:.0f} min left", left / 60);
  }
  if (is_terminal(Channel::error)) {
    Spans line = progress_bar(done, total_, 40);
    line.push_back({time_left});
    status_.show(line);
  } else if (seconds - last_line_seconds_ >= seconds_between_lines) {
    last_line_seconds_ = seconds;
    print(Channel::error, fmt::format("checked {} of {}{}\n", done, total_, time_left));
  }
}

void GradingProgress::tell(const std::string& news) {
  status_.print_above(Channel::error, page_for(Channel::error).prose({{news}}).text());
}

void write_summary(Page& page, const GradedClass& graded) {
  constexpr std::size_t most_items = 8;
  const Grading& grading = graded.grading;
  for (const Notice& notice : notices_of(graded)) {
    page.gap().prose({{notice.title, Ink::bold}});
    for (std::size_t index = 0; index < std::min(notice.items.size(), most_items); ++index) {
      page.prose({{"  " + notice.items[index].text()}}, 4);
    }
    if (notice.items.size() > most_items) {
      page.prose({{fmt::format("  and {} more in index.html", notice.items.size() - most_items), Ink::faint}});
    }
  }
  const std::size_t unsettled = graded.grades.unsettled_count();
  page.gap().prose(
      {{"graded " + counted(graded.grades.students.size() - unsettled, "student"), Ink::green},
       {unsettled > 0 ? fmt::format(", {} with no total yet", unsettled) : "", Ink::yellow},
       {fmt::format(" ({} layout, seed {}; {} made, {} kept from before)", name_of(graded.intake.layout), grading.seed,
                    counted(graded.plan.open.size(), "check"), graded.plan.all.size() - graded.plan.open.size())}});
  const auto path = [&](const std::string& name) { return (grading.results.root() / name).string(); };
  page.prose({{fmt::format("see {} and {}", path("index.html"), path("grades.csv"))}});
  if (const std::optional<Upload>& upload = graded.upload) {
    page.prose({{fmt::format("{} has {} under `{}`", path(upload->file_name), counted(upload->filled_count, "score"),
                             upload->column)},
                {upload->scaled_to ? fmt::format(", scaled from {} to its {} points",
                                                 grading.assignment.possible_points(), points_text(*upload->scaled_to))
                                   : "",
                 Ink::yellow}});
  }
  const bool has_worksheet = graded.upload && graded.upload->platform == Layout::moodle;
  if (graded.feedback_count > 0) {
    page.prose({{fmt::format("{} has {} for {}", path(feedback_zip_name), counted(graded.feedback_count, "file"),
                             has_worksheet ? "Moodle's \"Upload multiple feedback files in a zip\""
                                           : "Canvas's \"Re-Upload Submissions\"")}});
  } else if (graded.intake.layout == Layout::moodle && !has_worksheet) {
    page.prose({{"with Moodle's worksheet as --gradebook, there is also a zip of feedback to upload"}});
  }
  for (const StudentGrade& grade : graded.grades.students) {
    if (grade.reproduce.empty()) continue;
    page.prose({{"index.html has a command that reproduces the checker's points for each, such as:"}});
    page.verbatim({"  "}, {grade.reproduce}, {""});
    break;
  }
}

}  // namespace memlings::classroom
