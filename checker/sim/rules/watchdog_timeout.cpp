#include "sim/rules/rule.hpp"

namespace memlings {
namespace {

/// Reports a launch that outlasts the watchdog, and warns of one too long to simulate that would on a laptop.
class WatchdogTimeout final : public Rule {
 public:
  using Rule::Rule;

  void on_launch_end(const LaunchEnd& end) override {
    if (end.cause == LaunchEnd::Cause::timed_out) {
      add(end, Severity::error,
          fmt::format("would run for about {} of simulated time, and the watchdog stops a launch after {}",
                      duration_text(end.estimated_seconds),
                      duration_text(context.devices.at(end.launch.operation.device).profile.watchdog_seconds)));
    }
    if (end.cause != LaunchEnd::Cause::abandoned) return;
    const std::string limit = duration_text(laptop_profile().watchdog_seconds);
    if (end.estimated_seconds > laptop_profile().watchdog_seconds) {
      add(end, Severity::warning,
          fmt::format("would by estimate run for {} or more on a laptop's card, whose watchdog stops a launch after {}",
                      duration_text(end.estimated_seconds), limit));
    } else if (end.took_most_work && end.outcome.work.finished_blocks == 0) {
      add(end, Severity::warning,
          fmt::format("has not finished one block within the work budget; if it never ends, a laptop's watchdog stops "
                      "it after {}",
                      limit));
    }
  }

 private:
  void add(const LaunchEnd& end, Severity severity, const std::string& problem) {
    log.add({.rule = "watchdog-timeout",
             .severity = severity,
             .place = end.launch.operation.call.place,
             .message = fmt::format("{} {}", kernel_text(end.launch), problem),
             .help = "check that its loops end; then split the work into shorter launches, and wait between them"});
  }
};

}  // namespace

std::unique_ptr<Rule> make_watchdog_timeout(const Context& context, FindingLog& log) {
  return std::make_unique<WatchdogTimeout>(context, log);
}

}  // namespace memlings
