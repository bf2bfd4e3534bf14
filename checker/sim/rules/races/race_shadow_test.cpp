#include "sim/rules/races/race_shadow.hpp"

#include <doctest/doctest.h>

#include <random>

using namespace memlings;

namespace {

constexpr RaceCell store_at_line_7{.tick = 3, .place = 7, .bytes = 0xf};

Allocation allocation_of(std::uint64_t size_in_bytes) {
  Allocation allocation;
  allocation.size = size_in_bytes;
  return allocation;
}

}  // namespace

TEST_CASE("a block's column, or one thread's loop, needs no cell for each word") {
  for (const int step : {16, 0, -32}) {
    RaceTrack track;
    for (std::uint32_t word = 0; word < 16; ++word)
      REQUIRE(track.try_series(word, 1000 + word * step, store_at_line_7));
    CHECK(track.cell(0).thread == 1000);
    CHECK(track.cell(15).thread == 1000 + 15 * step);
  }
}

TEST_CASE("a track gives back what was recorded, in whichever form it is") {
  std::mt19937 random(1);
  const auto one_in = [&](unsigned count) { return random() % count == 0; };
  const Allocation allocation = allocation_of(RaceTrack::line_bytes);
  RaceShadow shadow;
  int kept_in_series = 0;
  for (int round = 0; round < 2000; ++round) {
    shadow.clear();
    RaceTrack& track = shadow.line(allocation, 0).writes;
    RaceTrack::Words expected{};
    RaceCell cell = store_at_line_7;
    cell.thread = one_in(2) ? random() : 0;
    const std::uint32_t step = std::array{0, 1, 16, -1024, 32767, 32768, -32768, 1 << 20}.at(random() % 8);
    for (std::uint32_t word = random() % 16, count = 0; count < 20; ++count, word = (word + 1) % 16) {
      cell.thread += one_in(30) ? step + (1U << random() % 32) : step;
      if (one_in(30)) word = random() % 16;
      if (one_in(60)) ++cell.tick;
      if (one_in(60)) ++cell.place;
      if (one_in(60)) cell.touch = cell.touch == Touch::store ? Touch::volatile_store : Touch::store;
      if (track.try_series(word, cell.thread, cell)) {
        ++kept_in_series;
      } else {
        shadow.words(track).at(word) = cell;
      }
      expected.at(word) = cell;
      RaceTrack::Words found;
      for (std::uint32_t index = 0; index < found.size(); ++index) found.at(index) = shadow.cell(track, index);
      REQUIRE(found == expected);
    }
  }
  CHECK(kept_in_series > 5000);
}

TEST_CASE("a launch finds nothing of the one before in the shadow's reused pages") {
  const Allocation allocation = allocation_of(1 << 20);
  RaceShadow shadow;
  for (int launch = 0; launch < 2; ++launch) {
    int used_before = 0;
    for (std::uint64_t offset = 0; offset < allocation.size; offset += RaceTrack::line_bytes) {
      RaceTrack& track = shadow.line(allocation, offset).reads;
      if (!track.is_empty() || shadow.words(track) != RaceTrack::Words{}) ++used_before;
      shadow.words(track).fill(store_at_line_7);
    }
    CHECK(used_before == 0);
    shadow.clear();
  }
}
