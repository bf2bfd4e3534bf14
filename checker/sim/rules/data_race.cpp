#include <cstring>
#include <set>

#include "sim/rules/race_shadow.hpp"
#include "sim/rules/race_wording.hpp"
#include "sim/rules/rule.hpp"
#include "sim/rules/thread_order.hpp"

namespace memlings {
namespace {

using ptx::AccessKind;
using ptx::AtomicKind;
constexpr std::uint32_t line_bytes = RaceTrack::line_bytes;
constexpr std::uint8_t is_strong = RaceCell::is_volatile | RaceCell::is_atomic;

std::uint8_t flags_of(const ptx::Access& access) {
  if (access.kind != AccessKind::atomic) {
    return (access.is_volatile ? RaceCell::is_volatile : 0) | (access.is_scoped ? RaceCell::is_scoped : 0);
  }
  if (access.atomic == AtomicKind::accumulate) return RaceCell::is_atomic;
  return RaceCell::is_atomic | RaceCell::is_guessed_at |
         (access.atomic == AtomicKind::extremum ? 0 : RaceCell::is_lock);
}

/// Reports threads of one launch that touch the same bytes, one of them writing, with nothing ordering them.
class DataRace final : public Rule {
 public:
  using Rule::Rule;

  bool watches_warps() const override { return true; }

  void on_launch(const LaunchEvent& launch) override {
    shadow_.clear();
    order_.start_launch(launch.launch.block.volume());
  }

  void on_block_start(std::uint32_t slot, std::uint64_t) override { order_.start_block(slot); }
  void on_barrier(const LaunchEvent&, const ptx::Barrier& barrier) override { order_.barrier(barrier.slot); }
  void on_warp_barrier(const ptx::Lanes& lanes) override { order_.warp_barrier(lanes); }
  void on_fence(const ptx::Lanes& lanes) override { order_.release(lanes.id); }

  void on_kernel_access(const KernelAccess& event) override {
    const ptx::Access& access = event.access;
    if (access.space == ptx::Space::constant) return;
    const std::uint32_t place = access.lanes.place.number();
    const std::uint8_t flags = flags_of(access);
    // Locks in books have no fence, and their readers are not to blame.
    if (access.releases || (flags & RaceCell::is_lock) != 0) order_.release(access.lanes.id);

    event_ = &event;
    stale_before_ = access.space == ptx::Space::shared ? order_.barrier_tick(access.lanes.id.slot) : 1;
    const RaceCell model{order_.first_thread(access.lanes.id), order_.now(),
                         static_cast<std::uint16_t>(place > 0xffff ? 0 : place), 0xf, flags};
    const bool has_lone_words = access.size == 4 && event.runs.front().lane_count == 1;
    for (const Run& run : has_lone_words ? record_first_touches(event.runs, model) : event.runs) {
      run_ = &run;
      if (!adds_nothing() && !try_whole_lines(model)) visit_words(model);
    }
    const bool gets_value = access.kind == AccessKind::atomic ? access.result_is_used : access.kind == AccessKind::load;
    if ((flags & is_strong) != 0 && gets_value) order_.acquire(access.lanes.id);
  }

 private:
  bool is_load() const { return event_->access.kind == AccessKind::load; }
  bool is_stale(const RaceCell& cell) const { return cell.tick < stale_before_; }

  /// The usual case of scattered lanes: each is the first at its word, in a line that is only read or only written.
  /// Records those from the front of `runs`, and returns the rest.
  [[gnu::noinline]] std::span<const Run> record_first_touches(std::span<const Run> runs, const RaceCell& model) {
    const bool loads = is_load();
    const Run* run = runs.data();
    const Allocation* allocation = run->allocation;
    const RaceShadow::Lines lines(shadow_, *allocation);
    for (const Run* end = run + runs.size(); run != end && run->lane_count == 1 && run->allocation == allocation;
         ++run) {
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

  /// The usual case: consecutive threads cover whole lines that no other thread has written.
  bool try_whole_lines(RaceCell cell) {
    const Run& run = *run_;
    const std::uint32_t size = event_->access.size;
    if (run.is_uniform || size < 4 || run.offset % line_bytes != 0 || run.bytes % line_bytes != 0) return false;
    cell.bytes = static_cast<std::uint8_t>(size);
    cell.thread += run.first_lane;
    const auto is_ours = [&](const RaceTrack& track) {
      return track.is_whole() &&
             (is_stale(track.summary) || (track.summary.thread == cell.thread && track.summary.bytes == size));
    };
    for (std::uint32_t done = 0; done < run.bytes; done += line_bytes, cell.thread += line_bytes / size) {
      RaceLine& line = shadow_.line(*run.allocation, run.offset + done);
      if (!is_ours(line.writes) || !line.reads.is_whole()) return false;
      RaceCell& read = line.reads.summary;
      const bool has_other_readers =
          !is_stale(read) && (!is_ours(line.reads) || (read.flags & RaceCell::has_company) != 0);
      if (!is_load() && has_other_readers) return false;
      if (!is_load()) {
        line.writes.summary = cell;
      } else if (has_other_readers && !order_.has_synchronised_since(read.tick, event_->access.lanes.id, cell.thread)) {
        read.flags |= RaceCell::has_company;
      } else if (!has_other_readers || is_in_our_block(read)) {
        read = cell;
      }
    }
    return true;
  }

  /// A read of words that many threads read, and that nobody has written since the last barrier.
  bool adds_nothing() {
    const std::uint64_t start = run_->offset % line_bytes;
    if (!is_load() || start + run_->bytes > line_bytes) return false;
    RaceLine& line = shadow_.line(*run_->allocation, run_->offset);
    const std::uint64_t words =
        (std::uint64_t{2} << ((start + run_->bytes - 1) / 4)) - (std::uint64_t{1} << (start / 4));
    return line.reads.has_words() && line.reads.summary.tick == order_.now() &&
           (words & ~std::uint64_t{line.reads.crowded()}) == 0 && is_stale(line.writes.summary);
  }

  bool is_in_our_block(const RaceCell& cell) const {
    return cell.thread - static_cast<std::uint32_t>(event_->access.lanes.id.block) * order_.threads_per_block() <
           order_.threads_per_block();
  }

  void visit_words(const RaceCell& model) {
    const Run& run = *run_;
    const std::uint32_t size = event_->access.size;
    const std::uint32_t step = std::min(size, 4U);
    // Of the lanes that read one word together, the first stands for all.
    const bool is_broadcast = run.is_uniform && event_->access.kind != AccessKind::store;
    RaceLine* line = nullptr;
    RaceCell cell = model;
    if (is_broadcast && is_load()) cell.flags |= RaceCell::has_company;
    for (int lane = run.first_lane; lane < run.first_lane + (is_broadcast ? 1 : run.lane_count); ++lane) {
      cell.thread = model.thread + lane;
      const std::uint64_t begin = run.offset + (run.is_uniform ? 0 : (lane - run.first_lane) * size);
      for (std::uint64_t offset = begin; offset < begin + size; offset += step) {
        if (line == nullptr || offset % line_bytes == 0) line = &shadow_.line(*run.allocation, offset);
        cell.bytes = static_cast<std::uint8_t>(((1U << step) - 1) << (offset % 4));
        const auto word = static_cast<std::uint32_t>(offset % line_bytes / 4);
        if (is_load()) {
          read_word(*line, word, cell, offset, is_broadcast);
        } else {
          write_word(*line, word, cell, offset, lane, static_cast<std::uint32_t>(offset - begin));
        }
      }
    }
  }

  bool is_unordered(const RaceCell& earlier, const RaceCell& cell) const {
    return !is_stale(earlier) && (earlier.bytes & cell.bytes) != 0 &&
           !order_.orders(earlier.thread, earlier.tick, event_->access.lanes.id, cell.thread);
  }

  void read_word(RaceLine& line, std::uint32_t word, const RaceCell& cell, std::uint64_t offset, bool is_broadcast) {
    if (!line.writes.is_empty()) {
      const RaceCell write = shadow_.cell(line.writes, word);
      if (!is_stale(write) && (write.flags & (RaceCell::has_company | RaceCell::is_guessed_at)) == 0) {
        RaceCell reader = cell;
        if (is_broadcast && reader.thread == write.thread) ++reader.thread;
        if (is_unordered(write, reader)) conflict(write, true, reader, offset);
      }
    }
    RaceCell& read = shadow_.words(line.reads)[word];
    if (is_stale(read) || (read.flags & RaceCell::is_first_value) != 0) {
      read = cell;
    } else if (read.thread == cell.thread && read.tick == cell.tick && read.bytes == cell.bytes) {
      read.flags |= cell.flags & RaceCell::has_company;
    } else if (read.bytes == cell.bytes && is_unordered(read, cell)) {
      read.flags |= RaceCell::has_company;
    } else {
      read = cell;
    }
    if (std::exchange(line.reads.summary.tick, cell.tick) != cell.tick) line.reads.crowded() = 0;
    if ((read.flags & RaceCell::has_company) != 0) line.reads.crowded() |= 1U << word;
  }

  /// Whether the lane stores what the memory holds, or is about to get from an earlier lane of this access.
  bool keeps_value(const RaceCell& write, std::uint64_t offset, int lane, std::uint32_t part) const {
    const ptx::Access& access = event_->access;
    if (access.kind != AccessKind::store) return false;
    const std::uint32_t step = std::min(access.size, 4U);
    const std::byte* present = run_->allocation->data + offset;
    const std::uint32_t other = write.thread - order_.first_thread(access.lanes.id);
    if (write.tick == order_.now() && other < static_cast<std::uint32_t>(lane) &&
        (access.lanes.mask >> other & 1U) != 0 && access.addresses[other] == access.addresses[lane]) {
      present = access.data + std::size_t{other} * access.size + part;
    } else if (!run_->allocation->written.contains(offset, step)) {
      return false;
    }
    return std::memcmp(present, access.data + static_cast<std::size_t>(lane) * access.size + part, step) == 0;
  }

  void write_word(RaceLine& line, std::uint32_t word, RaceCell cell, std::uint64_t offset, int lane,
                  std::uint32_t part) {
    RaceCell& write = shadow_.words(line.writes)[word];
    if (!is_stale(write) && (write.flags & cell.flags & RaceCell::is_atomic) == 0) {
      const bool undoes_lock =
          ((write.flags | cell.flags) & RaceCell::is_lock) != 0 && (write.flags & RaceCell::is_atomic) != 0;
      const bool was_agreed = write.thread == cell.thread && (write.flags & RaceCell::has_company) != 0;
      if ((was_agreed || is_unordered(write, cell)) && !undoes_lock) {
        if (keeps_value(write, offset, lane, part)) {
          cell.flags |= RaceCell::has_company;
        } else if (!was_agreed && ((cell.flags & RaceCell::is_lock) == 0 || !order_.has_releases())) {
          conflict(write, true, cell, offset);
        }
      }
    }
    const RaceCell read = line.reads.is_empty() ? RaceCell{} : shadow_.cell(line.reads, word);
    if ((read.flags & RaceCell::is_first_value) != 0) {
      const bool is_update = (cell.flags & (RaceCell::is_atomic | RaceCell::is_lock)) == RaceCell::is_atomic;
      if (is_update && is_unordered(read, cell)) conflict(read, true, cell, offset);
    } else if (!is_stale(read) && (cell.flags & RaceCell::is_guessed_at) == 0) {
      const ptx::Access& access = event_->access;
      const bool has_looked = read.thread == cell.thread || (read.flags & RaceCell::has_company) != 0;
      if (has_looked && access.ignores_memory && access.space == ptx::Space::global) cell.flags |= RaceCell::is_mark;
      const bool has_unordered_company =
          read.thread == cell.thread && (read.flags & RaceCell::has_company) != 0 && (read.bytes & cell.bytes) != 0 &&
          !order_.has_synchronised_since(read.tick, event_->access.lanes.id, cell.thread);
      if ((has_unordered_company || is_unordered(read, cell)) && !keeps_value({}, offset, lane, part))
        conflict(read, false, cell, offset);
    }
    // The first atomic may well be ordered after the store that zeroed a sum, and those of other threads not.
    if ((cell.flags & RaceCell::is_atomic) != 0 && write.flags == 0 && !is_stale(write) && is_stale(read)) {
      RaceCell& first_value = shadow_.words(line.reads)[word] = write;
      first_value.flags = RaceCell::is_first_value;
    }
    write = cell;
    line.writes.summary.tick = cell.tick;
  }

  /// Volatile and atomic accesses are how threads signal each other.
  bool is_signalling(const RaceCell& earlier, bool earlier_writes, const RaceCell& cell) const {
    const bool is_same_warp = earlier.thread / ptx::warp_size == cell.thread / ptx::warp_size;
    const bool has_heard_since = order_.has_acquired_since(earlier.tick, event_->access.lanes.id);
    // The lane whose atomic came last resets the counter; the cell names only the warp's first lane.
    if ((earlier.flags & RaceCell::is_atomic) != 0 && is_same_warp && has_heard_since && !is_load()) return true;
    if ((earlier.flags & is_strong) == 0 || (cell.flags & is_strong) == 0) return false;
    if (((earlier.flags | cell.flags) & (RaceCell::is_atomic | RaceCell::is_scoped)) != 0) return true;
    if (earlier_writes && !is_load()) return order_.has_releases() && has_heard_since;
    return !is_same_warp || order_.has_releases();
  }

  Clash clash_of(const RaceCell& earlier, bool earlier_writes, const RaceCell& cell) const {
    if ((earlier.flags & RaceCell::is_atomic) != 0) return is_load() ? Clash::total_read_early : Clash::other;
    if ((cell.flags & RaceCell::is_atomic) != 0)
      return earlier_writes ? Clash::total_set_late : Clash::total_read_early;
    const bool has_heard_since = order_.has_acquired_since(earlier.tick, event_->access.lanes.id);
    return earlier_writes && is_load() && has_heard_since ? Clash::fence_missing : Clash::other;
  }

  [[gnu::cold]] void conflict(const RaceCell& earlier, bool earlier_writes, const RaceCell& cell,
                              std::uint64_t offset) {
    if (is_signalling(earlier, earlier_writes, cell)) return;
    const bool is_same_warp = earlier.thread / ptx::warp_size == cell.thread / ptx::warp_size;
    Excuse excuse = Excuse::none;
    if (((earlier.flags | cell.flags) & RaceCell::is_mark) != 0 && earlier_writes == is_load()) excuse = Excuse::mark;
    if (is_same_warp && ((earlier.flags | cell.flags) & RaceCell::is_volatile) != 0) excuse = Excuse::lock_step;
    const Place other(earlier.place);
    const Place here = event_->access.lanes.place;
    const std::tuple key(std::min(here, other), std::max(here, other), excuse);
    if (key == last_reported_ || !reported_.insert(last_reported_.emplace(key)).second) return;
    if (is_silent(Concern::race_in_library_lines, event_->launch.operation.call) && !context.sources.is_users(here) &&
        !context.sources.is_users(other))
      return;
    if (excuse != Excuse::none && !warned_kernels_.insert(&event_->launch.kernel).second) return;
    log.add(describe_race({.event = *event_,
                           .allocation = *run_->allocation,
                           .offset = offset,
                           .thread = cell.thread,
                           .other_thread = earlier.thread,
                           .other_place = other,
                           .other_writes = earlier_writes,
                           .threads_per_block = order_.threads_per_block(),
                           .is_within_block = is_in_our_block(earlier),
                           .clash = clash_of(earlier, earlier_writes, cell),
                           .excuse = excuse}));
  }

  RaceShadow shadow_;
  ThreadOrder order_;
  const KernelAccess* event_ = nullptr;
  const Run* run_ = nullptr;
  ThreadOrder::Tick stale_before_ = 1;
  std::set<std::tuple<Place, Place, Excuse>> reported_;
  std::optional<std::tuple<Place, Place, Excuse>> last_reported_;
  std::set<const ptx::Kernel*> warned_kernels_;
};

}  // namespace

std::unique_ptr<Rule> make_data_race(const Context& context, FindingLog& log) {
  return std::make_unique<DataRace>(context, log);
}

}  // namespace memlings
