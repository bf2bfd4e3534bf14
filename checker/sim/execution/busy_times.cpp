#include "sim/execution/busy_times.hpp"

#include <algorithm>
#include <cmath>

namespace memlings {

void BusyTimes::add(const Operation& operation) {
  const bool is_kernel = operation.is<LaunchWork>();
  const bool crosses_the_bus = operation.engine == Engine::upload || operation.engine == Engine::download;
  changes_.push_back({operation.started_at, 1, is_kernel, crosses_the_bus});
  changes_.push_back({operation.ended_at, -1, is_kernel, crosses_the_bus});
}

std::map<std::string, double> BusyTimes::measures() const {
  if (changes_.empty()) return {};
  std::vector<Change> changes = changes_;
  std::stable_sort(changes.begin(), changes.end(), [](const Change& a, const Change& b) { return a.time < b.time; });
  int running = 0;
  int kernels = 0;
  int copies = 0;
  double overlap = 0;
  double copying = 0;
  double copying_beside_kernels = 0;
  double previous = 0;
  for (const Change& change : changes) {
    const double seconds = change.time - previous;
    if (running > 1) overlap += seconds;
    copying += copies * seconds;
    if (kernels > 0) copying_beside_kernels += copies * seconds;
    running += change.step;
    if (change.is_kernel) kernels += change.step;
    if (change.crosses_the_bus) copies += change.step;
    previous = change.time;
  }
  return {{"timeline_seconds", changes.back().time - changes.front().time},
          {"overlap_seconds", overlap},
          {"copy_percent_beside_kernels", copying == 0 ? 0 : std::round(100 * copying_beside_kernels / copying)}};
}

}  // namespace memlings
