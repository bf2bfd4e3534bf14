// Random programs of streams and events, judged by the rules and by a graph of all their orderings.
#include <doctest/doctest.h>

#include <bitset>
#include <random>
#include <set>

#include "sim/device/test_card.hpp"
#include "sim/rules/rule.hpp"

using namespace memlings;

namespace {

constexpr int steps = 24;
constexpr int buffer_bytes = 24;
constexpr int stream_count = 5;  // The legacy stream, two blocking ones and two non-blocking ones.
constexpr int event_count = 2;

/// The documented orderings, by brute force: each step knows all the steps before it.
class Model {
 public:
  using Steps = std::bitset<steps + 1>;

  /// Everything that is put in a stream, be it work, a record or a wait.
  Steps enqueue(int step, int stream, const Steps& also_after = {}) {
    Steps before = host | tails_[stream] | also_after;
    if (stream == 0) before |= tails_[1] | tails_[2];
    if (stream == 1 || stream == 2) before |= tails_[0];
    return tails_[stream] = before.set(step);
  }

  Steps everything() const { return tails_[0] | tails_[1] | tails_[2] | tails_[3] | tails_[4]; }

  bool conflicts(const Steps& before, int offset, int size, bool is_write) const {
    return std::any_of(uses_.begin(), uses_.end(), [&](const Use& use) {
      return !before[use.step] && (is_write || use.is_write) && offset < use.offset + use.size &&
             use.offset < offset + size;
    });
  }

  void use(int step, int offset, int size, bool is_write) { uses_.push_back({step, offset, size, is_write}); }

  Steps host;
  std::array<Steps, event_count> events;

 private:
  struct Use {
    int step, offset, size;
    bool is_write;
  };
  std::array<Steps, stream_count> tails_;
  std::vector<Use> uses_;
};

struct Lines {
  std::set<int> stream_races;
  std::set<int> missing_syncs;
};

/// The lines that the model expects, and those that the rules report.
std::pair<Lines, Lines> run_random_program(std::uint64_t seed) {
  TestCard cuda;
  FindingLog log;
  const auto rules = make_rules(cuda.context, log);
  for (const auto& rule : rules) cuda.context.observers.add(*rule);
  const std::uint64_t buffer = cuda.make("cudaMallocHost", buffer_bytes);
  const std::uint64_t sink = cuda.make("cudaMalloc", steps * buffer_bytes + buffer_bytes);
  std::array<std::uint64_t, stream_count> streams{};
  for (int index = 1; index < stream_count; ++index) streams[index] = cuda.make("cudaStreamCreateWithFlags", index > 2);
  const std::array events{cuda.make("cudaEventCreate"), cuda.make("cudaEventCreate")};

  std::mt19937_64 random(seed);
  const auto pick = [&](int count) { return static_cast<int>(random() % count); };
  Model model;
  Lines expected;
  for (int step = cuda.line = 1; step <= steps; cuda.line = ++step) {
    const int stream = pick(stream_count), event = pick(event_count), offset = pick(buffer_bytes - 4),
              size = 1 + pick(4);
    const bool is_write = pick(2) == 0;
    if (const int action = pick(16); action < 7) {
      if (model.conflicts(model.enqueue(step, stream), offset, size, is_write)) expected.stream_races.insert(step);
      model.use(step, offset, size, is_write);
      is_write ? cuda("cudaMemsetAsync", buffer + offset, 0, size, streams[stream])
               : cuda("cudaMemcpyAsync", sink + step * buffer_bytes, buffer + offset, size, cudaMemcpyDefault,
                      streams[stream]);
    } else if (action < 9) {
      model.events[event] = model.enqueue(step, stream);
      cuda("cudaEventRecord", events[event], streams[stream]);
    } else if (action < 11) {
      model.enqueue(step, stream, model.events[event]);
      cuda("cudaStreamWaitEvent", streams[stream], events[event]);
    } else if (action == 11) {
      model.host |= model.enqueue(step, stream);
      cuda("cudaStreamSynchronize", streams[stream]);
    } else if (action == 12) {
      model.host |= is_write ? model.everything() : model.events[event];
      is_write ? cuda("cudaDeviceSynchronize") : cuda("cudaEventSynchronize", events[event]);
    } else {
      if (model.conflicts(model.host, offset, size, is_write)) expected.missing_syncs.insert(step);
      using Kind = protocol::HostAccessKind;
      cuda.context.touch_from_host(cuda.site(), buffer + offset, size, is_write ? Kind::write : Kind::read);
    }
  }

  Lines reported;
  for (const Finding& finding : log.findings(cuda.sources)) {
    REQUIRE((finding.rule == "stream-race" || finding.rule == "missing-sync"));
    (finding.rule == "stream-race" ? reported.stream_races : reported.missing_syncs).insert(finding.where.line);
  }
  return {expected, reported};
}

}  // namespace

TEST_CASE("random stream and event programs agree with a brute-force model of happens-before") {
  int racy = 0, unsynchronised = 0;
  constexpr int programs = 1500;
  for (std::uint64_t seed = 0; seed < programs; ++seed) {
    CAPTURE(seed);
    const auto [expected, reported] = run_random_program(seed);
    REQUIRE(reported.stream_races == expected.stream_races);
    // An operation that nobody waited for is reported once, at the first access.
    REQUIRE(std::includes(expected.missing_syncs.begin(), expected.missing_syncs.end(), reported.missing_syncs.begin(),
                          reported.missing_syncs.end()));
    if (!expected.missing_syncs.empty()) REQUIRE(reported.missing_syncs.contains(*expected.missing_syncs.begin()));
    racy += expected.stream_races.empty() ? 0 : 1;
    unsynchronised += expected.missing_syncs.empty() ? 0 : 1;
  }
  // Both verdicts must be common, or the comparison shows little.
  for (const int count : {racy, unsynchronised}) CHECK((count > programs / 10 && count < programs * 9 / 10));
}
