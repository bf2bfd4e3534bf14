#include "sim/device/traffic.hpp"

#include <algorithm>
#include <bit>
#include <optional>
#include <utility>

namespace memlings {
namespace {

constexpr std::uint32_t bank_count = 32;
constexpr std::uint32_t bank_bytes = 4;

std::uint64_t address_of(const Run& run) {
  return run.allocation->address + run.offset;
}

std::uint64_t first_sector(const Run& run) {
  return address_of(run) / sector_bytes;
}

std::uint64_t last_sector(const Run& run) {
  return (address_of(run) + run.bytes - 1) / sector_bytes;
}

/// Nothing if the runs' sectors are out of order.
std::optional<std::uint32_t> count_ascending_sectors(std::span<const Run> runs) {
  std::uint64_t sectors = 0;
  std::uint64_t begun_at = 0;
  std::uint64_t counted_to = 0;
  for (const Run& run : runs) {
    const std::uint64_t first = first_sector(run);
    const std::uint64_t end = last_sector(run) + 1;
    if (first < std::exchange(begun_at, first)) return std::nullopt;
    sectors += end - std::clamp(counted_to, first, end);
    counted_to = std::max(counted_to, end);
  }
  return static_cast<std::uint32_t>(sectors);
}

/// The quick proof: every run lies in banks of its own, or repeats the run before it.
bool uses_each_bank_once(std::span<const Run> runs) {
  std::uint32_t used = 0;
  const Run* previous = nullptr;
  for (const Run& run : runs) {
    if (previous != nullptr && address_of(run) == address_of(*previous) && run.bytes == previous->bytes) continue;
    const std::uint64_t first = address_of(run) / bank_bytes;
    const std::uint64_t words = (address_of(run) + run.bytes - 1) / bank_bytes - first + 1;
    if (words >= bank_count) return false;
    const std::uint32_t banks = std::rotl((1U << words) - 1, static_cast<int>(first % bank_count));
    if ((used & banks) != 0) return false;
    used |= banks;
    previous = &run;
  }
  return true;
}

}  // namespace

std::uint32_t count_sectors(std::uint64_t base, std::span<const std::uint64_t> offsets) {
  // A small hash table beats sorting. Counted from the first sector, each warp of a kernel takes the same branches.
  const std::uint64_t origin = base - (base + offsets.front()) / sector_bytes * sector_bytes;
  std::array<std::uint64_t, 64> table;
  std::uint64_t taken = 0;
  for (const std::uint64_t offset : offsets) {
    const std::uint64_t sector = (origin + offset) / sector_bytes;
    std::uint64_t slot = sector * 0x9e37'79b9'7f4a'7c15 >> 58;
    while ((taken >> slot & 1U) != 0 && table[slot] != sector) slot = (slot + 1) % table.size();
    table[slot] = sector;
    taken |= std::uint64_t{1} << slot;
  }
  return static_cast<std::uint32_t>(std::popcount(taken));
}

std::uint32_t count_sectors(std::span<const Run> runs) {
  if (const std::optional<std::uint32_t> sectors = count_ascending_sectors(runs)) return *sectors;
  const auto is_in_one_sector = [](const Run& run) { return first_sector(run) == last_sector(run); };
  if (std::all_of(runs.begin(), runs.end(), is_in_one_sector)) {
    std::array<std::uint64_t, ptx::warp_size> addresses;
    std::transform(runs.begin(), runs.end(), addresses.begin(), address_of);
    return count_sectors(0, std::span(addresses).first(runs.size()));
  }
  std::array<Run, ptx::warp_size> storage;
  const std::span sorted(storage.begin(), std::copy(runs.begin(), runs.end(), storage.begin()));
  std::ranges::sort(sorted, {}, address_of);
  return count_ascending_sectors(sorted).value_or(0);
}

std::uint32_t count_bank_conflicts(const ptx::Access& access, std::span<const Run> runs) {
  if (runs.size() == 1 || uses_each_bank_once(runs)) return 0;
  // A pass moves 128 bytes, so wide accesses are served a part of the warp at a time.
  const std::uint32_t words_per_lane = std::max(1U, access.size / bank_bytes);
  const std::uint32_t lanes_per_pass = ptx::warp_size / words_per_lane;
  std::uint32_t conflicts = 0;
  for (std::uint32_t first_lane = 0; first_lane < ptx::warp_size; first_lane += lanes_per_pass) {
    std::array<std::array<std::uint32_t, ptx::warp_size>, bank_count> words;
    std::array<std::uint32_t, bank_count> depths{};
    std::uint32_t deepest = 1;
    for (std::uint32_t lane = first_lane; lane < first_lane + lanes_per_pass; ++lane) {
      if ((access.lanes.mask >> lane & 1U) == 0) continue;
      const auto word = static_cast<std::uint32_t>(access.addresses[lane] / bank_bytes);
      auto& asked = words[word % bank_count];
      std::uint32_t& depth = depths[word % bank_count];
      if (std::find(asked.begin(), asked.begin() + depth, word) == asked.begin() + depth) asked[depth++] = word;
      deepest = std::max(deepest, depth);
    }
    conflicts += deepest - 1;
  }
  return conflicts;
}

}  // namespace memlings
