#include "output/terminal/progress_text.hpp"

#include <fmt/core.h>

#include <cmath>

namespace memlings {
namespace {

std::string rough_time_text(double seconds) {
  if (seconds < 100) return fmt::format("{:.0f} s", std::ceil(seconds));
  return seconds < 6000 ? fmt::format("{:.0f} min", seconds / 60) : fmt::format("{:.0f} h", seconds / 3600);
}

}  // namespace

std::string progress_text(const RunProgress& progress) {
  if (progress.activity != RunProgress::Activity::launch) return "running host code; Ctrl-C stops";
  std::string text = fmt::format("launch {}", progress.launch_number);
  if (progress.seconds_left) text += fmt::format(", about {} left", rough_time_text(*progress.seconds_left));
  text += fmt::format(": {}", progress.kernel);
  if (progress.blocks != 0) text += fmt::format(", {} of {} blocks", progress.blocks_done, progress.blocks);
  if (progress.share_of_budget) text += fmt::format(", {:.0f}% of the budget", *progress.share_of_budget * 100);
  return text + "; Ctrl-C stops";
}

}  // namespace memlings
