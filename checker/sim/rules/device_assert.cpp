#include "sim/rules/rule.hpp"

namespace memlings {
namespace {

/// Reports a failed `assert` or a trap in a kernel; only a warning if the program looks at the error and ends well.
class DeviceAssert final : public Rule {
 public:
  using Rule::Rule;

  void on_assertion(const LaunchEvent& launch, const ptx::Lanes& lanes, std::string_view condition) override {
    add(launch, lanes, fmt::format("the assertion `{}` fails", condition));
  }

  void on_launch_end(const LaunchEnd& end) override {
    if (end.outcome.ending == ptx::Ending::trapped) add(end.launch, end.outcome.lanes, "a thread traps");
  }

  void on_error_looked_at() override { was_expected_ = was_expected_ || context.sticky_error() != cudaSuccess; }

  void on_end(const ProgramEnd& end) override {
    if (!was_expected_ || !end.has_exited || end.exit_code != 0) return;
    for (const Place place : places_) log.mistake_at("device-assert", place)->severity = Severity::warning;
  }

 private:
  void add(const LaunchEvent& launch, const ptx::Lanes& lanes, const std::string& what) {
    log.add_threads("device-assert", launch, lanes, [&] {
      places_.push_back(lanes.place);
      return Mistake{.message = fmt::format("{} in {}", what, kernel_text(launch)),
                     .notes = {launch_note(launch)},
                     .help = "the kernel stops, and every later CUDA call fails; find out why this thread gets here"};
    });
  }

  std::vector<Place> places_;
  bool was_expected_ = false;
};

}  // namespace

std::unique_ptr<Rule> make_device_assert(const Context& context, FindingLog& log) {
  return std::make_unique<DeviceAssert>(context, log);
}

}  // namespace memlings
