// The part of `RaceFinder` that takes the usual accesses a warp or a line at a time. None of them can be a race.
#include "sim/rules/races/race_finder.hpp"

namespace memlings {
namespace {

constexpr std::uint32_t line_bytes = RaceTrack::line_bytes;

}  // namespace

void RaceFinder::visit_quickly(std::span<const Run> runs, const RaceCell& model) {
  const bool has_lone_words = access_->size == 4 && runs.front().lane_count == 1;
  for (const Run& run : has_lone_words ? record_first_touches(runs, model) : runs) {
    run_ = &run;
    if (adds_nothing(model.touch)) continue;
    if (!try_whole_lines(model)) visit_run(model);
    if (new_company_ != 0) log_company(model);
  }
}

/// Scattered lanes, each the first at its word, in a line that is only read or only written. Records those from the
/// front of `runs`, and returns the rest.
[[gnu::noinline]] std::span<const Run> RaceFinder::record_first_touches(std::span<const Run> runs,
                                                                        const RaceCell& model) {
  const bool loads = !writes(model.touch);
  const Run* run = runs.data();
  const Allocation* allocation = run->allocation;
  const RaceShadow::Lines lines(shadow_, *allocation);
  for (const Run* end = run + runs.size(); run != end && run->lane_count == 1 && run->allocation == allocation; ++run) {
    RaceLine& line = lines.at(run->offset);
    if (!is_stale((loads ? line.writes : line.reads).summary)) break;
    RaceTrack& track = loads ? line.reads : line.writes;
    const auto word = static_cast<std::uint32_t>(run->offset % line_bytes / 4);
    const std::uint32_t thread = model.thread + run->first_lane;
    if (track.try_series(word, thread, model)) continue;
    RaceCell& cell = shadow_.words(track)[word];
    if (!is_stale(cell)) break;
    cell = model;
    cell.thread = thread;
    if (std::exchange(track.summary.tick, model.tick) != model.tick) track.crowded() = 0;
  }
  return runs.subspan(static_cast<std::size_t>(run - runs.data()));
}

/// Lanes of the run with a word, or a part of one, that is the thread's own since the last barrier, or that all only
/// read or only count up. Records them from `lane` on, and returns the first that needs a closer look.
int RaceFinder::record_lone_words(const RaceCell& model, int lane, int end) {
  const Run& run = *run_;
  const std::uint32_t size = access_->size;
  if (size > 4 || run.is_uniform || is_volatile(model.touch) || visits_bytes_) return lane;
  const bool is_write = writes(model.touch), is_store = model.touch == Touch::store;
  const Tick barrier = order_.barrier_tick(warp().slot);
  const RaceShadow::Lines lines(shadow_, *run.allocation);
  std::uint64_t offset = run.offset + (lane - run.first_lane) * size;
  while (lane < end) {
    RaceLine& line = lines.at(offset);
    RaceTrack& own = is_write ? line.writes : line.reads;
    const RaceTrack& other = is_write ? line.reads : line.writes;
    const bool has_other = !is_stale(other.summary);
    if (has_other && !is_store) return lane;
    RaceTrack::Words& cells = shadow_.words(own);
    if (std::exchange(own.summary.tick, model.tick) != model.tick) own.crowded() = 0;
    do {
      const auto word = static_cast<std::uint32_t>(offset % line_bytes / 4);
      const Thread thread = model.thread + lane;
      const std::uint32_t bytes = ((1U << size) - 1) << (offset % 4);
      const auto is_before = [&](const RaceCell& cell) {
        return cell.company == RaceCell::nobody &&
               (cell.thread == thread || (cell.tick < barrier && order_.is_in_block(cell.thread, warp())));
      };
      if (has_other) {
        const RaceCell read = shadow_.cell(other, word);
        if (!is_stale(read) && (!is_before(read) || access_->spread == ptx::Spread::none)) return lane;
      }
      RaceCell& kept = cells[word];
      if (!is_stale(kept) && kept.touch != model.touch) return lane;
      if (is_stale(kept) ||
          (kept.bytes == bytes ? is_before(kept)
                               : (kept.bytes & bytes) == 0 && kept.thread != thread && is_plain(kept.touch))) {
        kept = model;
        kept.thread = thread;
        kept.bytes = bytes;
      } else if (is_store || has_fences_ || kept.bytes != bytes || is_block_atomic(kept.touch) ||
                 is_behind_barrier(kept) ||
                 (kept.company == RaceCell::nobody && distance_to(kept.thread) == Distance::within_warp &&
                  order_.orders(kept.thread, kept.tick, warp(), thread))) {
        return lane;
      } else {
        add_company(kept, thread);
        if (!is_write && kept.company >= RaceCell::another_warp && bytes == 0xf) own.crowded() |= 1U << word;
      }
      ++lane;
      offset += size;
    } while (lane < end && offset % line_bytes != 0);
  }
  return lane;
}

/// Consecutive threads cover whole lines that no other thread has written.
inline bool RaceFinder::try_whole_lines(RaceCell cell) {
  const Run& run = *run_;
  const std::uint32_t size = access_->size;
  if (run.is_uniform || size < 4 || run.offset % line_bytes != 0 || run.bytes % line_bytes != 0) return false;
  cell.bytes = size / 4;
  cell.thread += run.first_lane;
  const auto is_ours = [&](const RaceCell& other) {
    return other.thread == cell.thread && other.bytes == cell.bytes && other.company == RaceCell::nobody;
  };
  for (std::uint32_t done = 0; done < run.bytes; done += line_bytes, cell.thread += line_bytes / size) {
    RaceLine& line = shadow_.line(*run.allocation, run.offset + done);
    RaceCell& read = line.reads.summary;
    RaceCell& write = line.writes.summary;
    if (!line.writes.is_whole() || !line.reads.is_whole() || !(is_stale(write) || is_ours(write))) return false;
    if (writes(cell.touch)) {
      if (!is_stale(read) && !is_ours(read)) return false;
      if (!is_stale(write) && write.touch != cell.touch &&
          (is_atomic_write(write.touch) || is_atomic_write(cell.touch)))
        return false;
      write = cell;
      const bool is_mark =
          !is_stale(read) && access_->spread == ptx::Spread::none && access_->space == ptx::Space::global;
      if (cell.touch == Touch::store && is_mark) write.touch = Touch::mark;
    } else if (is_stale(read)) {
      read = cell;
    } else if (!is_plain(read.touch) || !is_plain(cell.touch)) {
      return false;
    } else if (is_ours(read) || is_behind_barrier(read)) {
      read = cell;
    } else {
      if (has_fences_ || (read.bytes != cell.bytes && distance_to(read.thread) == Distance::within_warp)) return false;
      read.touch = std::max(read.touch, cell.touch);
      add_company(read, cell.thread);
    }
  }
  return true;
}

/// A read of words that several warps read, and that nobody has written since the last barrier.
inline bool RaceFinder::adds_nothing(Touch touch) {
  const std::uint64_t start = run_->offset % line_bytes;
  if (!is_plain_read(touch) || start + run_->bytes > line_bytes) return false;
  RaceLine& line = shadow_.line(*run_->allocation, run_->offset);
  const std::uint64_t words = (std::uint64_t{2} << ((start + run_->bytes - 1) / 4)) - (std::uint64_t{1} << (start / 4));
  return line.reads.has_words() && line.reads.summary.tick == order_.now() &&
         (words & ~std::uint64_t{line.reads.crowded()}) == 0 && is_stale(line.writes.summary);
}

}  // namespace memlings
