#include "sim/device/kernel_run.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "model/limits.hpp"
#include "sim/device/kernel_memory.hpp"
#include "sim/device/traffic.hpp"
#include "support/wording.hpp"

namespace memlings {
namespace {

/// A kernel that polls one word of the host's memory this often, and stores nothing, is waiting for the host.
constexpr std::uint64_t most_idle_polls = 2'000'000;
/// Enough of a launch to judge the rest by.
constexpr std::uint64_t fair_sample_instructions = 20'000'000;
constexpr std::uint64_t heap_alignment = 16;
constexpr std::size_t longest_usual_print = 1024;

std::uint64_t heap_bytes_for(std::uint64_t size) {
  return std::max(heap_alignment, (size + heap_alignment - 1) / heap_alignment * heap_alignment);
}

cudaError_t status_of(ptx::Ending ending) {
  switch (ending) {
    case ptx::Ending::assertion:
      return cudaErrorAssert;
    case ptx::Ending::stack_overflow:
    case ptx::Ending::stack_limit:
      return cudaErrorIllegalAddress;
    case ptx::Ending::bad_call:
      return cudaErrorInvalidPc;
    case ptx::Ending::trapped:
    case ptx::Ending::deadlock:
      return cudaErrorLaunchFailure;
    default:
      return cudaSuccess;
  }
}

class KernelRun final : public ptx::Machine {
 public:
  KernelRun(Context& context, const LaunchEvent& launch, std::deque<Footprint>& footprints)
      : context_(context),
        device_(context.devices.at(launch.operation.device)),
        launch_(launch),
        footprints_(footprints),
        warp_observers_(context.observers.watching_warps()),
        memory_(context, launch, warp_observers_, footprints) {}

  double run(ptx::Program& program) {
    LaunchEnd end{.launch = launch_};
    try {
      end.outcome = program.run(launch_.kernel, launch_.launch, *this);
      if (end.outcome.ending == ptx::Ending::unsupported) {
        throw unsupported(end.outcome.unsupported, end.outcome.lanes.place);
      }
      if (end.outcome.ending == ptx::Ending::stopped && status_ == cudaSuccess) {
        throw over_budget(end.outcome.lanes.place);
      }
    } catch (Halt& halt) {
      abandon(end, halt);
      throw;
    }
    work_ = end.outcome.work;
    context_.work_done += work_units();
    end.seconds = seconds_on(device_.profile) + memory_.finish();
    end.estimated_seconds = estimate_on(device_.profile);
    if (status_ == cudaSuccess) status_ = status_of(end.outcome.ending);
    if (status_ == cudaSuccess && has_outlasted_watchdog()) status_ = cudaErrorLaunchTimeout;
    if (status_ != cudaSuccess) {
      context_.fault = KernelFault{status_};
      end.cause = status_ == cudaErrorLaunchTimeout ? LaunchEnd::Cause::timed_out : LaunchEnd::Cause::faulted;
    }
    tell_of(end);
    return end.seconds;
  }

  void start_block(std::uint32_t slot, std::uint64_t block) override {
    memory_.start_block(slot);
    warp_observers_.tell(&Observer::on_block_start, slot, block);
  }

  void finish_block(std::uint32_t) override {}

  bool keep_going(const ptx::Work& work) override {
    work_ = work;
    if (has_outlasted_watchdog()) status_ = cudaErrorLaunchTimeout;
    if (status_ != cudaSuccess) return false;
    if (memory_.idle_polls() > most_idle_polls) throw unsupported("a kernel that waits for the host");
    if (is_over_budget()) return false;
    // A launch may touch very many heap blocks, which the heap's own size bounds.
    for (std::size_t index = 0; index < std::min<std::size_t>(footprints_.size(), 64); ++index) {
      if (!footprints_[index].allocation->is_gone) context_.memory.account(*footprints_[index].allocation);
    }
    context_.work_in_flight = work_units();
    context_.host.keep_in_touch(work.finished_blocks, launch_.launch.grid.volume());
    return true;
  }

  bool access(ptx::Access& access) override {
    status_ = memory_.access(access);
    return status_ == cudaSuccess;
  }

  bool local_fault(const ptx::LocalFault& fault) override {
    context_.observers.tell(&Observer::on_local_fault, launch_, fault);
    if (fault.is_misaligned) status_ = cudaErrorMisalignedAddress;
    if (std::abs(fault.offset) > card_limits::local_bytes) status_ = cudaErrorIllegalAddress;
    return status_ == cudaSuccess;
  }

  void unwritten_used(const ptx::Lanes& use, const ptx::UnwrittenOrigin& origin) override {
    const bool is_local = origin.space == ptx::Space::local;
    const Location location = is_local ? Location{} : memory_.locate(origin.space, use.id.slot, origin.address);
    context_.observers.tell(&Observer::on_unwritten_use, UnwrittenUse{launch_, use, origin, location});
  }

  void barrier(const ptx::Barrier& barrier) override { warp_observers_.tell(&Observer::on_barrier, launch_, barrier); }
  void warp_barrier(const ptx::Lanes& lanes) override { warp_observers_.tell(&Observer::on_warp_barrier, lanes); }
  void outside_own_mask(const ptx::Lanes& lanes, ptx::LaneMask members) override {
    context_.observers.tell(&Observer::on_outside_own_mask, launch_, lanes, members);
  }
  void fence(const ptx::Lanes& lanes, ptx::Scope scope) override {
    warp_observers_.tell(&Observer::on_fence, lanes, scope);
  }

  void print(std::string_view text) override {
    extra_work_units_ += work_cost::print + text.size() / work_cost::bytes_per_unit;
    // Wide fields can take minutes before the interpreter next asks whether to go on.
    if (text.size() > longest_usual_print && is_over_budget()) throw over_budget(Place::unknown);
    if (output_.size() < limit::launch_output_bytes) output_ += text;
  }

  void assertion_failed(const ptx::Lanes& lane, std::string_view condition, std::string_view cuda_message) override {
    context_.observers.tell(&Observer::on_assertion, launch_, lane, condition);
    error_output_ += cuda_message;
    if (!error_output_.ends_with('\n')) error_output_ += '\n';
  }

  std::uint64_t heap_allocate(const ptx::Lanes& lane, std::uint64_t size) override {
    const CallSite call{.name = "malloc", .place = lane.place, .kind = CallKind::kernel_malloc};
    const std::uint64_t total = device_.limits.at(cudaLimitMallocHeapSize);
    const std::uint64_t free_bytes = total - device_.heap_bytes_taken;
    extra_work_units_ += work_cost::heap_block;
    if (size > free_bytes || heap_bytes_for(size) > free_bytes) {
      context_.observers.tell(&Observer::on_failed_allocation,
                              FailedAllocation{call, MemoryKind::heap, size, free_bytes, total});
      return 0;
    }
    device_.heap_bytes_taken += heap_bytes_for(size);
    Allocation& block = context_.memory.allocate(MemoryKind::heap, size, call);
    block.device = device_.number;
    context_.observers.tell(&Observer::on_allocate, block);
    return block.address;
  }

  bool heap_release(const ptx::Lanes& lane, std::uint64_t address) override {
    if (address == 0) return true;
    const CallSite call{.name = "free", .place = lane.place, .kind = CallKind::kernel_free};
    const Location location = context_.memory.locate(address);
    if (!location.is_usable(0) || location.offset != 0 || location.allocation->kind != MemoryKind::heap) {
      context_.observers.tell(&Observer::on_bad_release, BadRelease{call, location});
      return true;
    }
    location.allocation->released_by = call;
    device_.heap_bytes_taken -= heap_bytes_for(location.allocation->size);
    memory_.forget_recent();
    context_.release(*location.allocation, launch_.operation.after);
    return true;
  }

 private:
  std::uint64_t work_units() const { return work_.instructions + memory_.work_units() + extra_work_units_; }
  bool is_over_budget() const { return context_.work_done + work_units() > context_.settings.work_budget; }

  Halt over_budget(Place place) const {
    return {Halt::Cause::over_work,
            fmt::format("kernel `{}` used up the work budget with {} of its {} blocks done", launch_.kernel.name,
                        work_.finished_blocks, launch_.launch.grid.volume()),
            place};
  }

  /// `scale` stretches what grows with the number of blocks.
  double seconds_on(const Profile& profile, double scale = 1) const {
    const auto sectors = static_cast<double>(memory_.counts().load_sectors + memory_.counts().store_sectors);
    // An exercise's card is slow so that its work takes time. A grid's spare threads cost a real card next to nothing.
    const auto instructions = static_cast<double>(work_.instructions - work_.idle_instructions);
    return profile.launch_seconds +
           std::max({scale * instructions / profile.instructions_per_second,
                     scale * sectors * sector_bytes / profile.memory_bytes_per_second,
                     static_cast<double>(work_.longest_warp) * profile.seconds_per_dependent_instruction});
  }

  double estimate_on(const Profile& profile) const {
    const std::uint64_t blocks = launch_.launch.grid.volume();
    const std::uint64_t begun = std::min(blocks, work_.finished_blocks + 1);
    return seconds_on(profile, static_cast<double>(blocks) / static_cast<double>(begun));
  }

  bool has_outlasted_watchdog() const {
    const double limit = device_.profile.watchdog_seconds;
    if (limit == 0) return false;
    const bool is_fair_sample = work_.instructions >= fair_sample_instructions;
    return seconds_on(device_.profile) > limit || (is_fair_sample && estimate_on(device_.profile) > 2 * limit);
  }

  void abandon(LaunchEnd& end, Halt& halt) {
    if (halt.place == Place::unknown) halt.place = launch_.operation.call.place;
    end.cause = halt.cause == Halt::Cause::over_work ? LaunchEnd::Cause::abandoned : LaunchEnd::Cause::faulted;
    end.outcome.work = work_;
    end.estimated_seconds = estimate_on(laptop_profile());
    end.took_most_work = work_units() > context_.work_done;
    context_.work_done += work_units();
    tell_of(end);
  }

  void tell_of(LaunchEnd& end) {
    context_.work_in_flight = 0;
    end.counts = memory_.counts();
    end.counts.name = launch_.kernel.name;
    end.counts.launches = 1;
    end.counts.threads = launch_.launch.grid.volume() * launch_.launch.block.volume();
    context_.observers.tell(&Observer::on_launch_end, end);
    if (output_.size() >= limit::launch_output_bytes) {
      output_ += fmt::format("\n[memlings: what the launch printed past {} is left out]\n",
                             size_text(limit::launch_output_bytes));
    }
    if (!output_.empty()) context_.unprinted.push_back({launch_.operation, STDOUT_FILENO, std::move(output_)});
    if (!error_output_.empty())
      context_.unprinted.push_back({launch_.operation, STDERR_FILENO, std::move(error_output_)});
  }

  Context& context_;
  Device& device_;
  const LaunchEvent& launch_;
  std::deque<Footprint>& footprints_;
  const Observers warp_observers_;
  KernelMemory memory_;
  ptx::Work work_;
  std::uint64_t extra_work_units_ = 0;
  cudaError_t status_ = cudaSuccess;
  std::string output_;
  std::string error_output_;
};

}  // namespace

double run_kernel(Context& context, const LaunchWork& work, const Operation& operation,
                  std::deque<Footprint>& footprints) {
  // The driver enlarges the stack for a kernel's local variables, and leaves it so.
  std::uint64_t& stack_bytes = context.devices.at(operation.device).limits.at(cudaLimitStackSize);
  stack_bytes = std::clamp<std::uint64_t>(work.kernel->local_bytes, stack_bytes, card_limits::local_bytes);
  const ptx::Launch launch{work.grid, work.block, work.dynamic_shared_bytes, work.parameters, stack_bytes};
  const LaunchEvent event{operation, *work.kernel, launch};
  context.observers.tell(&Observer::on_launch, event);
  return KernelRun(context, event, footprints).run(*work.program);
}

}  // namespace memlings
