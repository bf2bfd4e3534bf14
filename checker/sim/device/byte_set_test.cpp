#include "sim/device/byte_set.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <random>
#include <vector>

using namespace memlings;

TEST_CASE("a byte set agrees with an array of flags under random changes") {
  constexpr std::uint64_t span = 3 * ByteSet::chunk_bytes;
  std::mt19937_64 random(1);
  const auto random_range = [&] {
    const std::uint64_t offset = random() % 4 == 0 ? random() % 3 * ByteSet::chunk_bytes : random() % span;
    return std::pair(offset, std::min(span - offset, 1 + random() % (random() % 3 == 0 ? span : 100)));
  };
  ByteSet set;
  std::vector<char> flags(span);
  for (int step = 0; step < 300; ++step) {
    const auto [changed, changed_size] = random_range();
    const bool adds = random() % 2 == 0;
    adds ? set.add(changed, changed_size) : set.remove(changed, changed_size);
    std::fill_n(flags.data() + changed, changed_size, adds ? 1 : 0);

    const std::uint64_t lane_bytes = 1U << random() % 6;
    const std::array lanes{changed / lane_bytes * lane_bytes, random() % span / lane_bytes * lane_bytes};
    const auto is_member = [&](std::uint64_t at) { return std::count(&flags[at], &flags[at] + lane_bytes, 0) == 0; };
    REQUIRE(set.contains_each(lanes, lane_bytes) == std::ranges::all_of(lanes, is_member));
    if (random() % 4 == 0) {
      set.add_each(lanes, lane_bytes);
      for (const std::uint64_t at : lanes) std::fill_n(&flags[at], lane_bytes, 1);
    }

    if (random() % 8 == 0) set.compact();
    const std::uint64_t lowest = std::find(flags.begin(), flags.end(), 1) - flags.begin();
    const std::uint64_t past_highest = flags.rend() - std::find(flags.rbegin(), flags.rend(), 1);
    REQUIRE((set.bounds().value_or(std::pair(span, 0)) == std::pair(lowest, past_highest)));

    const auto [offset, size] = random_range();
    const char* begin = flags.data() + offset;
    const auto members = static_cast<std::uint64_t>(std::count(begin, begin + size, 1));
    const auto first = static_cast<std::uint64_t>(std::find(begin, begin + size, 1) - flags.data());
    REQUIRE(set.contains(offset, size) == (members == size));
    REQUIRE(set.first_in(offset, size).value_or(offset + size) == first);

    ByteSet range;
    range.add(offset, size);
    REQUIRE(set.covers(range) == (members == size));
    REQUIRE(set.first_common(range) == set.first_in(offset, size));

    std::vector<char> rebuilt(size, 2);
    const std::uint64_t start = offset;
    set.for_each_run(offset, size, [&](auto at, auto length) { std::fill_n(rebuilt.data() + at - start, length, 1); });
    set.for_each_gap(offset, size, [&](auto at, auto length) { std::fill_n(rebuilt.data() + at - start, length, 0); });
    REQUIRE(std::equal(rebuilt.begin(), rebuilt.end(), begin));
  }
}
