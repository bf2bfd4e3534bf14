#pragma once
#include <chrono>

#include "sim/device/context.hpp"
#include "sim/execution/execution.hpp"

namespace memlings {

/// Tells the user's side a few times a second how far a run has come.
class ProgressMeter final : public Observer {
 public:
  ProgressMeter(const Context& context, const Supervision& supervision)
      : context_(context), supervision_(supervision) {}

  void on_launch(const LaunchEvent& launch) override;
  void note_blocks(std::uint64_t done, std::uint64_t all);
  void note_host_code();
  void note_call();

 private:
  using Clock = std::chrono::steady_clock;

  bool is_due();
  void tell(RunProgress progress);

  const Context& context_;
  const Supervision& supervision_;
  std::uint64_t launches_ = 0;
  std::uint64_t launches_told_ = 0;
  std::string_view kernel_;
  Clock::time_point launched_at_;
  Clock::time_point told_at_ = Clock::now();
};

}  // namespace memlings
