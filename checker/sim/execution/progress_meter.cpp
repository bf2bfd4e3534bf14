#include "sim/execution/progress_meter.hpp"

namespace memlings {

void ProgressMeter::on_launch(const LaunchEvent& launch) {
  ++launches_;
  kernel_ = launch.kernel.name;
  launched_at_ = Clock::now();
}

bool ProgressMeter::is_due() {
  constexpr std::chrono::milliseconds interval{200};
  if (!supervision_.on_progress || Clock::now() - told_at_ < interval) return false;
  told_at_ = Clock::now();
  return true;
}

void ProgressMeter::note_blocks(std::uint64_t done, std::uint64_t all) {
  if (!is_due()) return;
  RunProgress progress{.activity = RunProgress::Activity::launch, .blocks_done = done, .blocks = all};
  if (done != 0) {
    const double seconds = std::chrono::duration<double>(told_at_ - launched_at_).count();
    progress.seconds_left = seconds * static_cast<double>(all - std::min(all, done)) / static_cast<double>(done);
  }
  tell(progress);
}

void ProgressMeter::note_host_code() {
  if (is_due()) tell({.activity = RunProgress::Activity::host_code});
}

void ProgressMeter::note_call() {
  if (!is_due()) return;
  tell({.activity = launches_ != launches_told_ ? RunProgress::Activity::launch : RunProgress::Activity::none});
}

void ProgressMeter::tell(RunProgress progress) {
  progress.launch_number = launches_told_ = launches_;
  progress.kernel = kernel_;
  if (const std::uint64_t budget = context_.settings.work_budget; budget != no_limit) {
    progress.share_of_budget =
        static_cast<double>(context_.work_done + context_.work_in_flight) / static_cast<double>(budget);
  }
  supervision_.on_progress(progress);
}

}  // namespace memlings
