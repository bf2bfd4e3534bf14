#include "sim/device/history.hpp"

#include <doctest/doctest.h>

#include <random>

using namespace memlings;

TEST_CASE("the search by place finds the use that a look at every use finds") {
  constexpr std::uint32_t streams = 20;
  std::mt19937 random(1);
  const auto below = [&](std::uint32_t end) { return static_cast<std::uint32_t>(random() % end); };
  Allocation allocation{.size = 1 << 20};
  VectorClock waited;
  History history(waited, waited);
  std::vector<VectorClock> tails(streams);
  int found = 0;
  constexpr int steps = 1500;
  for (int step = 0; step < steps; ++step) {
    const std::uint32_t stream = below(streams);
    if (below(4) == 0) tails[stream].join(tails[below(streams)]);
    if (below(8) == 0) waited.join(tails[below(streams)]);
    const auto operation =
        std::make_shared<Operation>(Operation{.moment = {stream, tails[stream][stream] + 1}, .after = tails[stream]});
    tails[stream].join(operation->moment);
    Footprint footprint{.allocation = &allocation};
    for (std::uint32_t part = below(3); part < 3; ++part) {
      (footprint.*use_kinds.at(below(4)).bytes).add(below(100'000), 1 + below(2U << below(16)));
    }

    const auto races = [&](const Use& use) { return conflict_between(use.footprint, footprint).has_value(); };
    const Use* expected = history.find_unordered(allocation, operation->after, races);
    REQUIRE(history.find_unordered(footprint, operation->after, races) == expected);
    found += expected != nullptr ? 1 : 0;

    const HostAccess access{.location = {.allocation = &allocation, .offset = below(100'000)},
                            .size = 1 + below(5000),
                            .is_write = below(2) == 0,
                            .is_volatile = below(2) == 0};
    const auto is_early = [&](const Use& use) { return conflict_between(use.footprint, access).has_value(); };
    REQUIRE(history.find_unordered(access, is_early) == history.find_unordered(allocation, {}, is_early));
    history.add(operation, std::move(footprint));
  }
  CHECK(found > steps / 10);
  CHECK(found < steps - steps / 25);
}

TEST_CASE("a loop that takes turns between two buffers does not push an older use out") {
  Allocation allocation{.size = 1024};
  const VectorClock waited;
  History history(waited, waited);
  for (std::uint32_t tick = 1; tick < 1000; ++tick) {
    Footprint footprint{.allocation = &allocation};
    (tick % 2 == 0 ? footprint.reads : footprint.writes).add(tick == 1 ? 512 : 0, 512);
    history.add(std::make_shared<Operation>(Operation{.moment = {1, tick}}), std::move(footprint));
  }
  const Use* first =
      history.find_unordered(allocation, {}, [](const Use& use) { return use.footprint.writes.contains(512, 1); });
  REQUIRE(first != nullptr);
  CHECK(first->operation->moment.tick == 1);
}
