#include "sim/rules/rule.hpp"

namespace memlings {
namespace {

/// Reports a failed allocation, unless the program handles it: it uses no null pointer, and recovers or ends well.
/// Warns of a device heap that is as full as one that a real card could not fill.
class OutOfMemory final : public Rule {
 public:
  using Rule::Rule;

  void on_failed_allocation(const FailedAllocation& failure) override {
    if (!failure_) sequence_ = log.now();
    if (!failure_ || has_recovered_) failure_ = failure;
    has_recovered_ = false;
  }

  void on_allocate(const Allocation& allocation) override {
    if (allocation.kind != MemoryKind::heap) {
      has_recovered_ = true;
      return;
    }
    const Device& device = context.devices.at(allocation.device);
    if (++heap_blocks_ < fewest_measured_blocks || crowding_ || !device.is_heap_crowded()) return;
    crowding_ = {.rule = "out-of-memory",
                 .severity = Severity::warning,
                 .place = allocation.made_by.place,
                 .message = fmt::format("kernels fill over two thirds of the device heap's {}, and a real card's "
                                        "`malloc` may return null before that",
                                        size_text(device.limits.at(cudaLimitMallocHeapSize))),
                 .help =
                     "a real heap loses room to its bookkeeping; set `cudaLimitMallocHeapSize` to twice what the "
                     "kernels need"};
  }

  void on_release(const Allocation& allocation, const VectorClock&) override {
    if (allocation.kind == MemoryKind::heap) --heap_blocks_;
  }

  void on_bad_access(const BadAccess& bad) override { note_pointer(bad.location); }
  void on_bad_range(const BadRange& bad) override { note_pointer(bad.location); }
  void on_crash(const Crash& crash) override { note_pointer(crash.location); }

  void on_end(const ProgramEnd& end) override {
    if (!has_recovered_ && end.exit_code != 0) add();
    if (crowding_ && !failure_) log.add(*crowding_);
  }

 private:
  /// An H200 had no room for 200 or for 521 blocks in a heap of 1.5 times their size. Fewer were not tried.
  static constexpr std::uint64_t fewest_measured_blocks = 200;

  void note_pointer(const Location& location) {
    if (location.region == Location::Region::null) add();
  }

  void add() {
    if (!failure_) return;
    const FailedAllocation& failure = *failure_;
    const std::string asked = fmt::format("{} asks for {}", call_text(failure.call), size_text(failure.size));
    Mistake mistake{.rule = "out-of-memory", .place = failure.call.place, .sequence = sequence_};
    if (failure.is_injected) {
      mistake.message = asked + " and fails, as this case arranges; the program then exits, or uses the null pointer";
      mistake.help = "on a failure release what you hold, and return the error; `CUDA_CHECK` would end the program";
    } else {
      mistake.message =
          fmt::format("{}, but only {} of {} {} {} free", asked, size_text(failure.free_bytes), pool_text(failure.kind),
                      size_text(failure.total_bytes), failure.free_bytes == 1 ? "is" : "are");
      mistake.help = help_for(failure);
    }
    log.add(std::move(mistake));
  }

  static std::string_view pool_text(MemoryKind kind) {
    if (kind == MemoryKind::heap) return "the device heap's";
    if (kind == MemoryKind::managed) return "the manageable";
    return kind == MemoryKind::device ? "the card's" : "the pinnable";
  }

  static std::string help_for(const FailedAllocation& failure) {
    constexpr std::uint64_t absurd_size = std::uint64_t{1} << 62;
    if (failure.size > absurd_size)
      return fmt::format("this is the negative number {}: an `int` has overflowed, so compute sizes in `size_t`",
                         static_cast<std::int64_t>(failure.size));
    if (failure.kind == MemoryKind::heap) {
      return "raise `cudaLimitMallocHeapSize` before the first launch, free what the kernel is done with, and check "
             "for null";
    }
    if (failure.kind == MemoryKind::device)
      return "ask for no more than is needed, free what is done with, or work in chunks; `cudaMemGetInfo` says what is "
             "free";
    return "allocate a small buffer once, and pass the data through it in pieces";
  }

  std::optional<FailedAllocation> failure_;
  std::uint64_t sequence_ = 0;
  bool has_recovered_ = false;
  std::uint64_t heap_blocks_ = 0;
  std::optional<Mistake> crowding_;
};

}  // namespace

std::unique_ptr<Rule> make_out_of_memory(const Context& context, FindingLog& log) {
  return std::make_unique<OutOfMemory>(context, log);
}

}  // namespace memlings
