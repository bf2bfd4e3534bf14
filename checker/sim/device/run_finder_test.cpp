#include "sim/device/run_finder.hpp"

#include <doctest/doctest.h>

#include <random>
#include <set>

#include "sim/device/test_card.hpp"
#include "sim/device/traffic.hpp"

using namespace memlings;

namespace {

constexpr std::uint64_t buffer_bytes = 3 * ByteSet::chunk_bytes;

/// Rows of evenly spaced lanes, as a block of two dimensions makes them, with a few lanes astray.
ptx::LaneValues random_addresses(std::mt19937_64& random, std::uint64_t size, std::array<std::uint64_t, 2> buffers) {
  const auto any_of = [&](std::initializer_list<std::int64_t> numbers) {
    return static_cast<std::uint64_t>(std::data(numbers)[random() % numbers.size()]);
  };
  const std::uint64_t width = any_of({2, 8, 16, 32});
  const std::uint64_t lane_step = any_of({0, 1, -1, 2, 3, 64, -100});
  const std::uint64_t row_step = any_of({0, 1, 16, -16, 70});
  const std::uint64_t start = buffers[0] + random() % (buffer_bytes / size) * size;
  ptx::LaneValues addresses{};
  for (std::uint64_t lane = 0; lane < addresses.size(); ++lane) {
    addresses.at(lane) = start + (lane % width * lane_step + lane / width * row_step) * size;
    if (random() % 100 != 0) continue;
    addresses.at(lane) = buffers.at(random() % 2) + any_of({0, 1, -32, buffer_bytes - 32, buffer_bytes});
  }
  return addresses;
}

}  // namespace

TEST_CASE("runs, sectors and footprints of random accesses are those of their lanes, one by one") {
  TestCard cuda;
  const std::array buffers{cuda.make("cudaMalloc", buffer_bytes), cuda.make("cudaMalloc", buffer_bytes)};
  const Operation operation;
  const ptx::Kernel kernel;
  const ptx::Launch shape;
  const LaunchEvent launch{operation, kernel, shape};
  SharedMemory shared(launch);
  std::mt19937_64 random(1);
  int scattered = 0;
  for (int round = 0; round < 1500; ++round) {
    const std::uint32_t size = 1U << random() % 6;
    const ptx::LaneValues addresses = random_addresses(random, size, buffers);
    const auto mask = static_cast<ptx::LaneMask>(random() % 2 == 0 ? ptx::all_lanes : random() | 1U << random() % 32);
    const ptx::Access access{.lanes = {.mask = mask}, .size = size, .addresses = addresses.data()};

    ptx::LaneMask valid_lanes = 0;
    std::set<std::uint64_t> sectors;
    std::set<std::uint64_t> bytes;
    for (const int lane : ptx::LanesOf{mask}) {
      const std::uint64_t address = addresses.at(lane);
      if (address % size != 0 || !cuda.context.memory.locate(address).is_usable(size)) continue;
      valid_lanes |= ptx::lane_bit(lane);
      sectors.insert(address / sector_bytes);
      for (std::uint64_t byte = 0; byte < size; ++byte) bytes.insert(address + byte);
    }

    std::deque<Footprint> footprints;
    RunFinder finder(cuda.context, shared, footprints);
    REQUIRE(finder.split(access) == (mask & ~valid_lanes));
    ptx::LaneMask lanes_in_runs = 0;
    for (const Run& run : finder.runs()) {
      for (std::uint64_t index = 0; index < run.lane_count; ++index) {
        const std::uint64_t address = run.allocation->address + run.offset + (run.is_uniform ? 0 : index * size);
        if (address == addresses.at(run.first_lane + index)) lanes_in_runs |= 1U << (run.first_lane + index);
      }
    }
    REQUIRE(lanes_in_runs == valid_lanes);
    REQUIRE(count_sectors(finder.runs()) == sectors.size());
    if (!finder.lone_offsets().empty()) {
      ++scattered;
      REQUIRE(count_sectors(finder.runs().front().allocation->address, finder.lone_offsets()) == sectors.size());
    }

    finder.note_footprints(access);
    std::set<std::uint64_t> noted;
    for (const Footprint& footprint : footprints) {
      footprint.reads.for_each_run([&](std::uint64_t offset, std::uint64_t length) {
        while (length-- > 0) noted.insert(footprint.allocation->address + offset + length);
      });
    }
    REQUIRE(noted == bytes);
  }
  CHECK(scattered > 300);
}
