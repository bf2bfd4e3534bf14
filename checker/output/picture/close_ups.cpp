#include "output/picture/close_ups.hpp"

#include <algorithm>
#include <bit>

#include "sim/device/traffic.hpp"

namespace memlings::picture {
namespace {

constexpr int sampled_launches = 2;
constexpr int sampled_accesses_in_launch = 50'000;
constexpr int tries_for_sample = 32;
constexpr std::size_t most_samples = 200;
constexpr std::size_t most_pitched_uses = 24;
constexpr std::uint64_t most_drawn_rows = 24;
constexpr std::uint64_t most_searched_rows = 65'536;
constexpr std::uint64_t cells_in_row = 48;
constexpr std::uint64_t cache_line_bytes = 128;

std::optional<std::uint64_t> first_touch(const Footprint& footprint, std::uint64_t offset, std::uint64_t size) {
  std::optional<std::uint64_t> first;
  for (const ByteSet* set : {&footprint.reads, &footprint.writes, &footprint.atomic_reads, &footprint.atomic_writes}) {
    const std::optional<std::uint64_t> found = size != 0 ? set->first_in(offset, size) : std::nullopt;
    if (found && (!first || *found < *first)) first = found;
  }
  return first;
}

std::string touched_cells(const Footprint& footprint, std::uint64_t offset, std::uint64_t size) {
  std::string cells;
  const std::uint64_t count = std::min(cells_in_row, size);
  for (std::uint64_t cell = 0; cell < count; ++cell) {
    const std::uint64_t start = size * cell / count;
    cells += first_touch(footprint, offset + start, size * (cell + 1) / count - start) ? '2' : '0';
  }
  return cells;
}

}  // namespace

void CloseUps::start_launch(const LaunchEvent& launch) {
  accesses_left_ = ++launches_[&launch.kernel] <= sampled_launches ? sampled_accesses_in_launch : 0;
}

CloseUps::Sample* CloseUps::sample_for(const LaunchEvent& launch, const ptx::Access& access,
                                       const Allocation& allocation, bool is_bad) {
  const std::uint64_t memory = allocation.is_variable() ? allocation.address : allocation.made_by.place.number();
  const Key key{&launch.kernel, access.lanes.place, access.kind, access.size, memory, is_bad};
  if (const auto known = sample_numbers_.find(key); known != sample_numbers_.end()) return &samples_[known->second];
  if (samples_.size() >= (is_bad ? 2 : 1) * most_samples) return nullptr;
  sample_numbers_[key] = samples_.size();
  return &samples_.emplace_back();
}

WarpSample CloseUps::describe(const LaunchEvent& launch, const ptx::Access& access, const Allocation& allocation,
                              ptx::LaneMask bad_lanes, std::uint32_t cost) {
  constexpr std::array verbs{"reads", "writes", "updates"};
  constexpr std::array spaces{"global", "constant", "shared", "local"};
  std::vector<std::optional<std::int64_t>> offsets;
  for (int lane = 0; lane < ptx::warp_size; ++lane) {
    const std::uint64_t distance = access.addresses[lane] - allocation.address;
    if ((access.lanes.mask >> lane & 1U) == 0) {
      offsets.emplace_back();
    } else {
      const bool is_shared = access.space == ptx::Space::shared;
      offsets.emplace_back(is_shared ? static_cast<std::int32_t>(distance) : static_cast<std::int64_t>(distance));
    }
  }
  return {.block = allocation.kind != MemoryKind::shared ? std::optional(ledger_.number_of(allocation)) : std::nullopt,
          .kernel = launch.kernel.name,
          .place = ledger_.keep(access.lanes.place),
          .launch_place = ledger_.keep(launch.operation.call.place),
          .verb = verbs.at(static_cast<std::size_t>(access.kind)),
          .space = spaces.at(static_cast<std::size_t>(access.space)),
          .variable = allocation.variable,
          .extent = allocation.size,
          .phase = allocation.address % cache_line_bytes,
          .size = access.size,
          .thread_block = access.lanes.id.block,
          .warp = access.lanes.id.warp,
          .offsets = std::move(offsets),
          .bad_lanes = bad_lanes,
          .cost = cost};
}

void CloseUps::take(const KernelAccess& event) {
  if (accesses_left_ == 0 || event.runs.empty()) return;
  --accesses_left_;
  const ptx::Access& access = event.access;
  const Allocation& allocation = *event.runs.front().allocation;
  Sample* sample = sample_for(event.launch, access, allocation, false);
  if (sample == nullptr || ++sample->tries > tries_for_sample) return;
  int valid_lanes = 0;
  for (const Run& run : event.runs) valid_lanes += run.lane_count;
  if (valid_lanes != std::popcount(access.lanes.mask)) return;  // The faulty access has a sample of its own.
  const bool is_shared = access.space == ptx::Space::shared;
  const std::pair weight(valid_lanes, is_shared ? count_bank_conflicts(access, event.runs) : count_sectors(event.runs));
  if (weight <= sample->weight) return;
  sample->weight = weight;
  sample->warp = describe(event.launch, access, allocation, 0, weight.second);
}

void CloseUps::take(const BadAccess& bad) {
  if (!bad.location.is_at_allocation()) return;
  Sample* sample = sample_for(bad.launch, bad.access, *bad.location.allocation, true);
  if (sample == nullptr || sample->tries++ > 0) return;
  sample->warp = describe(bad.launch, bad.access, *bad.location.allocation, bad.lanes.mask, 0);
}

void CloseUps::take(const Operation& operation, const Footprint& footprint) {
  const Allocation& allocation = *footprint.allocation;
  if (!allocation.pitch || pitches_.size() == most_pitched_uses ||
      !pitched_uses_.emplace(operation.call.place, allocation.made_by.place).second) {
    return;
  }
  const auto [width, height, pitch, slice_rows] = *allocation.pitch;
  std::optional<std::uint64_t> in_padding;
  for (std::uint64_t row = 0; row < std::min(height, most_searched_rows) && !in_padding; ++row) {
    in_padding = first_touch(footprint, row * pitch + width, pitch - width);
  }
  std::set<std::uint64_t> drawn{0};
  const std::uint64_t count = std::min(height, most_drawn_rows);
  for (std::uint64_t index = 1; index < count; ++index) drawn.insert((height - 1) * index / (count - 1));
  if (in_padding) drawn.insert(*in_padding / pitch);
  PitchedUse use{.first_in_padding = in_padding,
                 .name = std::string(operation.kernel() != nullptr ? operation.kernel()->name : operation.call.name),
                 .place = ledger_.keep(operation.call.place),
                 .read_place = ledger_.keep(footprint.read_at),
                 .write_place = ledger_.keep(footprint.written_at),
                 .block = ledger_.number_of(allocation),
                 .width = width,
                 .height = height,
                 .pitch = pitch};
  for (const std::uint64_t row : drawn) {
    use.rows.push_back({row, touched_cells(footprint, row * pitch, width),
                        touched_cells(footprint, row * pitch + width, pitch - width)});
  }
  pitches_.push_back(std::move(use));
}

void CloseUps::write_to(Recording& recording) const {
  for (const Sample& sample : samples_) {
    if (sample.warp) recording.warps.push_back(*sample.warp);
  }
  recording.pitches = pitches_;
}

}  // namespace memlings::picture
