#include "output/terminal/progress_text.hpp"

#include <doctest/doctest.h>

using namespace memlings;

TEST_CASE("progress names the launch, and what is known of its end") {
  RunProgress progress{.activity = RunProgress::Activity::launch, .launch_number = 7, .kernel = "step"};
  CHECK(progress_text(progress) == "launch 7: step; Ctrl-C stops");
  progress.blocks_done = 10;
  progress.blocks = 40;
  progress.seconds_left = 0.2;
  CHECK(progress_text(progress) == "launch 7, about 1 s left: step, 10 of 40 blocks; Ctrl-C stops");
  progress.seconds_left = 600;
  progress.share_of_budget = 0.25;
  CHECK(progress_text(progress) ==
        "launch 7, about 10 min left: step, 10 of 40 blocks, 25% of the budget; Ctrl-C stops");
}
