#include <bit>

#include "sim/rules/rule.hpp"

namespace memlings {
namespace {

/// Reports a warp call whose mask leaves out the caller, and the use of what a shuffle read from an absent lane.
class WarpMask final : public Rule {
 public:
  using Rule::Rule;

  void on_outside_own_mask(const LaunchEvent& launch, const ptx::Lanes& lanes, ptx::LaneMask members) override {
    log.add_threads("warp-mask", launch, lanes, [&] {
      return Mistake{
          .message = fmt::format("in {}, lane {} makes a warp call with the mask {:#010x}, which leaves it out",
                                 kernel_text(launch), std::countr_zero(lanes.mask), members),
          .notes = {launch_note(launch)},
          .help =
              "the mask names the lanes that make the call, and switches none off; put the call in a "
              "branch that only they take, or add the others to the mask"};
    });
  }

  void on_unwritten_use(const UnwrittenUse& use) override {
    if (use.origin.kind != ptx::UnwrittenOrigin::Kind::absent_lane) return;
    const ptx::Lanes shuffle{use.lanes.id, use.lanes.mask, use.origin.place};
    log.add_threads("warp-mask", use.launch, shuffle, [&] {
      const bool was_launched =
          shuffle.id.warp * ptx::warp_size + use.origin.address < use.launch.launch.block.volume();
      const bool is_used_elsewhere = use.lanes.place.at_column(0) != shuffle.place.at_column(0);
      return Mistake{
          .message = fmt::format("{} uses the undefined value that a shuffle reads from a lane that {}",
                                 kernel_text(use.launch),
                                 was_launched ? "has returned or is not in the mask" : "was never launched"),
          .notes = {{use.lanes.place, is_used_elsewhere ? "the value is used here" : ""}, launch_note(use.launch)},
          .help = was_launched ? "let the lanes without work take part too, with a neutral value such as 0"
                               : "launch blocks of a multiple of 32 threads, and give the spare ones a neutral value "
                                 "such as 0"};
    });
  }
};

}  // namespace

std::unique_ptr<Rule> make_warp_mask(const Context& context, FindingLog& log) {
  return std::make_unique<WarpMask>(context, log);
}

}  // namespace memlings
