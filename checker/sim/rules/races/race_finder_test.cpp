// Holds the finder to a brute-force reference: vector clocks for every thread, and every access compared with every
// earlier one.
#include "sim/rules/races/race_finder.hpp"

#include <doctest/doctest.h>

#include <cstring>
#include <map>
#include <random>
#include <set>

#include "sim/ptx/lanes.hpp"
#include "sim/ptx/types.hpp"

using namespace memlings;
using ptx::AccessKind;
using ptx::AtomicKind;
using ptx::LaneMask;
using ptx::Scope;

namespace {

constexpr int blocks = 2, block_size = 64, threads = blocks * block_size;
constexpr int data_words = 48, flag_words = 3;

using Clock = std::array<int, threads>;

void join(Clock& clock, const Clock& other) {
  std::transform(clock.begin(), clock.end(), other.begin(), clock.begin(), [](int a, int b) { return std::max(a, b); });
}

/// The paragraph on `ThreadOrder`, spelled out.
class Reference {
 public:
  Reference() {
    for (int thread = 0; thread < threads; ++thread) state_[thread].clock[thread] = 1;
  }

  void barrier(const std::vector<int>& members) {
    State shared;
    for (const int thread : members) {
      for (const auto part : parts) join(shared.*part, state_[thread].*part);
    }
    for (const int thread : members) ++(state_[thread] = shared).clock[thread];
  }

  void fence(int thread, Scope scope) {
    State& state = state_[thread];
    join(state.clock, state.locked_in_block);
    if (scope == Scope::device) join(state.clock, state.locked_on_device);
    state.fenced_in_block = state.clock;
    if (scope == Scope::device) state.fenced_on_device = state.clock;
    ++state.clock[thread];
  }

  void read_flag(int thread, int word, Scope scope, bool is_plain_swap) {
    State& state = state_[thread];
    const bool takes_lock = is_plain_swap && locks_.contains(word);
    for (const Release& release : sequences_[word]) {
      if (release.thread / block_size == thread / block_size)
        join(takes_lock ? state.locked_in_block : state.clock, release.in_block);
      if (scope == Scope::device) join(takes_lock ? state.locked_on_device : state.clock, release.on_device);
    }
  }

  void write_flag(int thread, int word, Scope scope, bool is_update, bool releases) {
    State& state = state_[thread];
    if (!is_update) sequences_[word].clear();
    Release& release = sequences_[word].emplace_back(Release{thread, releases ? state.clock : state.fenced_in_block});
    if (scope == Scope::device) release.on_device = releases ? state.clock : state.fenced_on_device;
    if (releases) ++state.clock[thread];
  }

  void change_flag(int thread, int word, bool is_swap, std::uint32_t before, std::uint32_t after) {
    if (takers_.contains(word) && takers_[word] == std::pair(thread, after)) {
      takers_.erase(word);
      locks_.insert(word);
    } else if (is_swap) {
      takers_[word] = {thread, before};
    }
  }

  /// Whether it races with an earlier one.
  bool access(int thread, int byte, AccessKind kind, Scope scope) {
    const bool races = std::any_of(accesses_[byte].begin(), accesses_[byte].end(), [&](const Access& earlier) {
      const bool are_atomic = kind == AccessKind::atomic && earlier.kind == AccessKind::atomic &&
                              (earlier.thread / block_size == thread / block_size ||
                               (scope == Scope::device && earlier.scope == Scope::device));
      return (kind != AccessKind::load || earlier.kind != AccessKind::load) && !are_atomic &&
             state_[thread].clock[earlier.thread] < earlier.time;
    });
    accesses_[byte].push_back({thread, state_[thread].clock[thread], kind, scope});
    return races;
  }

  /// Whether the thread has read the byte, or else written it, with nothing ordering that before `later`.
  bool has_unordered(int thread, int byte, bool is_write, int later) {
    return std::any_of(accesses_[byte].begin(), accesses_[byte].end(), [&](const Access& earlier) {
      return earlier.thread == thread && (earlier.kind != AccessKind::load) == is_write &&
             state_[later].clock[thread] < earlier.time;
    });
  }

 private:
  struct State {
    Clock clock{}, locked_in_block{}, locked_on_device{}, fenced_in_block{}, fenced_on_device{};
  };
  struct Release {
    int thread;
    Clock in_block{}, on_device{};
  };
  struct Access {
    int thread, time;
    AccessKind kind;
    Scope scope;
  };
  static constexpr Clock State::*parts[] = {&State::clock, &State::locked_in_block, &State::locked_on_device,
                                            &State::fenced_in_block, &State::fenced_on_device};

  std::vector<State> state_{threads};
  std::map<int, std::vector<Release>> sequences_;
  std::map<int, std::vector<Access>> accesses_;
  std::map<int, std::pair<int, std::uint32_t>> takers_;  ///< With the value that each found.
  std::set<int> locks_;
};

/// Makes random steps of two blocks, in any order, and gives each to both.
class RandomLaunch {
 public:
  RandomLaunch(unsigned seed, bool has_fences) : random_(seed), has_fences_(has_fences), has_bytes_(seed % 3 == 0) {
    for (Allocation* allocation : {&data_, &flags_}) {
      allocation->size = sizeof memory_;
      allocation->data = reinterpret_cast<std::byte*>(memory_.data());
    }
    flags_.address = sizeof memory_;
    finder_.start_launch(block_size, has_fences);
    finder_.tell_bytes_apart(byte_visits_left_);
    for (int block = 0; block < blocks; ++block) finder_.start_block(block);
  }

  void run() {
    for (int step = 0; step < 40; ++step) {
      // Few threads take part, and one often goes on, so that many accesses are in order.
      if (pick(3) == 0) thread_ = pick(blocks) * block_size + pick(2) * ptx::warp_size + pick(2);
      const int what = pick(has_fences_ ? 16 : 7);
      if (what < 3) access_data();
      if (what == 3 || what == 4) block_barrier({});
      if (what == 5) warp_barrier(ptx::all_lanes);
      if (what == 7) warp_barrier(pick(2) == 0 ? 0b11 : 0b110);
      if (what == 8 && pick(3) == 0) block_barrier({1U << pick(2), ptx::all_lanes});
      if (what >= 9 && what < 11) fence();
      if (what >= 11) access_flag();
      // A race may cost the word's history, so only its first counts.
      for (const int word : expected) REQUIRE(found.contains(word));
      REQUIRE(found.size() == expected.size());
    }
  }

  std::set<int> expected, found;
  int ordered_across_blocks = 0;
  int races_with_company = 0;

 private:
  int pick(int count) { return static_cast<int>(random_() % count); }
  Scope any_scope() { return pick(5) == 0 ? Scope::block : Scope::device; }
  int lane() const { return thread_ % ptx::warp_size; }
  ptx::WarpId warp() const {
    const auto block = static_cast<std::uint32_t>(thread_ / block_size);
    return {block, block, static_cast<std::uint32_t>(thread_ % block_size / ptx::warp_size)};
  }

  void block_barrier(const std::vector<LaneMask>& members) {
    std::vector<int> all;
    for (int index = 0; index < block_size; ++index) {
      if (members.empty() || ptx::has_lane(members[index / 32], index % 32))
        all.push_back(thread_ / block_size * block_size + index);
    }
    reference_.barrier(all);
    finder_.barrier({.block = warp().block, .slot = warp().slot, .members = members});
  }

  void warp_barrier(LaneMask lanes) {
    std::vector<int> all;
    for (const int member : ptx::LanesOf{lanes}) all.push_back(thread_ - lane() + member);
    reference_.barrier(all);
    finder_.warp_barrier({warp(), lanes});
  }

  void fence() {
    const Scope scope = any_scope();
    reference_.fence(thread_, scope);
    finder_.fence({warp(), ptx::lane_bit(lane())}, scope);
  }

  /// An atomic flips the lowest bit, and a store to a flag sets `flag_value`.
  void make(ptx::Access access, const Run& run, std::uint32_t flag_value = 0) {
    std::array<std::uint64_t, ptx::warp_size> addresses{};
    std::array<std::uint32_t, ptx::warp_size> values{};
    for (std::uint32_t& value : values) value = run.allocation == &flags_ ? flag_value : ++last_value_;
    access.lanes = {warp(), static_cast<ptx::LaneMask>(ptx::low_bits(run.lane_count) << run.first_lane)};
    access.size = run.is_uniform ? run.bytes : run.bytes / run.lane_count;
    access.addresses = addresses.data();
    access.data = reinterpret_cast<std::byte*>(values.data());
    access.update = [](const ptx::Access&, int, std::byte* cell) { *cell ^= std::byte{1}; };
    finder_.access(access, {&run, 1});
  }

  /// By one lane, by several at one place, or by half a warp in a row.
  void access_data() {
    const int shape = pick(6);
    const bool is_line = shape == 0;
    const int size = has_bytes_ ? 1 << pick(3) : 4;
    const int first_byte = 64 * pick(3) + (is_line ? 0 : size * pick(8 / size));
    const int first_lane = is_line ? 16 * pick(2) : lane();
    const int lane_count = is_line ? 16 : shape == 1 ? 3 : 1;
    const AccessKind kind =
        std::array{AccessKind::load, AccessKind::load, AccessKind::store, AccessKind::atomic}.at(pick(4));
    const Scope scope = kind == AccessKind::atomic ? any_scope() : Scope::device;
    for (int index = 0; index < lane_count; ++index) {
      const int begin = first_byte + (is_line ? index * size : 0), word = begin / 4;
      for (int byte = begin; byte < begin + size; ++byte) {
        if (reference_.access(thread_ - lane() + first_lane + index, byte, kind, scope)) expected.insert(word);
      }
      if (has_bytes_) continue;
      const auto [writer, is_new] = writing_blocks_.try_emplace(word, -1);
      ordered_across_blocks += writer->second == 1 - thread_ / block_size && !expected.contains(word);
      if (kind == AccessKind::store) writer->second = thread_ / block_size;
    }
    make({.kind = kind,
          .atomic = kind == AccessKind::atomic ? AtomicKind::accumulate : AtomicKind::none,
          .scope = scope,
          .result_is_used = false},
         {&data_, static_cast<std::uint32_t>(first_byte), static_cast<std::uint32_t>(is_line ? 16 * size : size),
          static_cast<std::uint8_t>(first_lane), static_cast<std::uint8_t>(lane_count), shape == 1});
  }

  /// An atomic load or store, a count, or a swap such as takes a lock.
  void access_flag() {
    const int word = pick(4) == 0 ? pick(flag_words) : 0;
    const int how = pick(4);
    const AccessKind kind = how == 0 ? AccessKind::load : how == 1 ? AccessKind::store : AccessKind::atomic;
    const ptx::Access access{.kind = kind,
                             .atomic = how == 2   ? AtomicKind::accumulate
                                       : how == 3 ? AtomicKind::exchange
                                                  : AtomicKind::none,
                             .is_volatile = true,
                             .is_scoped = true,
                             .releases = how > 0 && pick(2) == 0,
                             .acquires = how != 1 && pick(2) == 0,
                             .scope = any_scope()};
    if (how != 1) reference_.read_flag(thread_, word, access.scope, how == 3 && !access.acquires);
    if (how != 0) reference_.write_flag(thread_, word, access.scope, how > 1, access.releases);
    const std::uint32_t before = memory_.at(word), after = how == 0 ? before : how == 1 ? pick(2) : before ^ 1U;
    if (how != 0) reference_.change_flag(thread_, word, how == 3, before, after);
    make(access, {&flags_, word * 4U, 4, static_cast<std::uint8_t>(lane()), 1}, after);
    memory_.at(word) = after;
  }

  std::mt19937 random_;
  bool has_fences_;
  bool has_bytes_;
  std::uint64_t byte_visits_left_ = 10'000;
  int thread_ = 0;
  std::uint32_t last_value_ = 0;
  std::array<std::uint32_t, data_words> memory_{};
  Allocation data_, flags_;
  std::map<int, int> writing_blocks_;
  Reference reference_;
  RaceFinder finder_{[this](const Race& race) {
    const auto word = static_cast<int>(race.offset / 4);
    if (&race.allocation != &data_ || race.is_ordered_by_luck || !found.insert(word).second) return;
    const RaceCell rival = race.rival(block_size);
    CHECK(reference_.has_unordered(rival.thread, static_cast<int>(race.earlier_byte), writes(rival.touch),
                                   race.later.thread));
    races_with_company += race.company != nullptr;
  }};
};

}  // namespace

TEST_CASE("the finder sees a word's first race when the reference does, and no other, and names its threads") {
  for (const bool has_fences : {false, true}) {
    std::size_t races = 0;
    int ordered_across_blocks = 0;
    int races_with_company = 0;
    for (unsigned seed = 0; seed < 900; ++seed) {
      CAPTURE(has_fences);
      CAPTURE(seed);
      RandomLaunch launch(seed, has_fences);
      launch.run();
      races += launch.expected.size();
      ordered_across_blocks += launch.ordered_across_blocks;
      races_with_company += launch.races_with_company;
    }
    CHECK(races > 400);
    CHECK((has_fences || races_with_company > 0));
    CHECK((has_fences ? ordered_across_blocks > 5 : ordered_across_blocks == 0));
  }
}
