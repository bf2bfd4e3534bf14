#include "sim/rules/rule.hpp"

namespace memlings {
namespace {

/// Warns of a line that again and again allocates the size that has just been released, outside a pool.
class AllocInLoop final : public Rule {
 public:
  using Rule::Rule;

  void on_allocate(const Allocation& allocation) override {
    if (counts(allocation)) lines_[key_of(allocation)].has_allocated = true;
  }

  void on_release(const Allocation& allocation, const VectorClock&) override {
    if (!counts(allocation)) return;
    Line& line = lines_[key_of(allocation)];
    // Buffers that live side by side, one for each stream or row, are one round.
    if (std::exchange(line.has_allocated, false) && ++line.rounds >= least_rounds) {
      Mistake& mistake = log.add({.rule = "alloc-in-loop",
                                  .severity = Severity::warning,
                                  .place = allocation.made_by.place,
                                  .notes = {release_note(allocation)},
                                  .help = "allocating is slow and freeing waits for the card; allocate once before "
                                          "the loop, or use `cudaMallocAsync`"});
      mistake.message = fmt::format("{} of {} are allocated here and released again, {} times",
                                    size_text(allocation.size), memory_text(allocation), line.rounds);
    }
  }

 private:
  struct Line {
    bool has_allocated = false;  ///< Since its last release.
    std::uint64_t rounds = 0;
  };

  static constexpr std::uint64_t least_rounds = 8;

  static bool counts(const Allocation& allocation) {
    return !allocation.is_from_pool && allocation.kind != MemoryKind::heap &&
           allocation.kind != MemoryKind::registered && !is_silent(Concern::alloc_in_loop, allocation.made_by);
  }

  static std::pair<Place, std::uint64_t> key_of(const Allocation& allocation) {
    return {allocation.made_by.place, allocation.size};
  }

  std::map<std::pair<Place, std::uint64_t>, Line> lines_;
};

}  // namespace

std::unique_ptr<Rule> make_alloc_in_loop(const Context& context, FindingLog& log) {
  return std::make_unique<AllocInLoop>(context, log);
}

}  // namespace memlings
