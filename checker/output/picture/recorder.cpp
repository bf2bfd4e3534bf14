#include "output/picture/recorder.hpp"

#include <algorithm>
#include <memory>

#include "guest/protocol/error_texts.hpp"
#include "output/picture/close_ups.hpp"
#include "output/picture/figure_json.hpp"
#include "output/picture/folding.hpp"
#include "output/picture/scene_reader.hpp"
#include "sim/device/conflicts.hpp"
#include "sim/device/managed_pages.hpp"

namespace memlings::picture {
namespace {

constexpr std::size_t most_scene_bytes = 2'000'000;
constexpr std::size_t most_scene_bytes_with_trouble = 2'500'000;
constexpr std::size_t most_places_in_step = 12;

std::string_view kind_of(const Operation& operation) {
  if (operation.is<LaunchWork>()) return "kernel";
  if (operation.is<FillWork>()) return "fill";
  if (operation.engine == Engine::upload) return "upload";
  if (operation.engine == Engine::download) return "download";
  return operation.is<CopyWork>() ? "copy" : "other";
}

std::string shape_text(const ptx::Dim3& shape) {
  if (shape.z != 1) return fmt::format("{}×{}×{}", shape.x, shape.y, shape.z);
  return shape.y != 1 ? fmt::format("{}×{}", shape.x, shape.y) : std::to_string(shape.x);
}

/// Collects what happens during a call, and makes a step of it when the call returns.
class Recorder final : public Observer {
 public:
  Recorder(Recording& recording, const Context& context, const SourceMap& sources)
      : recording_(recording), context_(context), ledger_(recording, sources) {}

  void on_call(const CallEvent& event) override {
    if (event.status != cudaSuccess) open_.step.error = error_text(event.status).name;
    if (event.status != cudaSuccess && event.status != cudaErrorNotReady) fault_at(event.call.place);
    accesses_since_call_.clear();
    // Each launch asks for its kernel's handle first, which no user wrote.
    if (event.call.name != "cudaGetKernel" || event.status != cudaSuccess) close_step(Step::Kind::call, event.call);
  }

  void on_wait(const CallSite&) override { open_.step.entry.has_waited = true; }

  void on_allocate(const Allocation& allocation) override {
    open_.made.push_back(ledger_.number_of(allocation));
    open_.step.peak_bytes = std::max(open_.step.peak_bytes, ledger_.live_bytes());
  }

  void on_release(const Allocation& allocation, const VectorClock&) override {
    open_.released.push_back(ledger_.number_of(allocation));
    ledger_.release(allocation);
  }

  void on_copy(const CopyEvent& copy) override {
    if (copy.source) open_.activity.source = copy.source->location.address;
    open_.activity.destination = copy.destination.location.address;
    open_.activity.bytes = copy.destination.bytes();
  }

  void on_launch(const LaunchEvent& event) override {
    const ptx::Launch& launch = event.launch;
    open_.step.kernel = event.kernel.name;
    open_.activity.launch = {&event.kernel,
                             fmt::format("{}, {}", shape_text(launch.grid), shape_text(launch.block)),
                             {launch.parameters.begin(), launch.parameters.end()}};
    close_ups_.start_launch(event);
  }

  void on_footprints(const Operation& operation, const std::deque<Footprint>& footprints) override {
    for (const Footprint& footprint : footprints) {
      open_.used.push_back(ledger_.number_of(*footprint.allocation));
      if (!footprint.writes.empty() || !footprint.atomic_writes.empty()) scenes_.note_write(*footprint.allocation);
      if (!unordered_with_work_) unordered_with_work_ = find_unordered(footprint, operation.after);
      close_ups_.take(operation, footprint);
    }
  }

  void on_operation_done(const Operation& operation) override {
    work_numbers_[operation.moment.stream].push_back(recording_.work.size());
    if (unordered_with_work_) fault_at(operation.call.place);
    recording_.work.push_back({.kind = kind_of(operation),
                               .name = operation.kernel() ? operation.kernel()->name : std::string(operation.call.name),
                               .place = ledger_.keep(operation.call.place),
                               .stream = operation.moment.stream,
                               .start = operation.started_at,
                               .end = operation.ended_at,
                               .bytes = open_.activity.bytes,
                               .unordered = std::exchange(unordered_with_work_, std::nullopt)});
  }

  void on_host_access(const HostAccess& access) override {
    const Location& location = access.location;
    if (location.allocation == nullptr) return;
    Allocation& allocation = *location.allocation;
    if (access.is_write) scenes_.note_write(allocation);
    if (location.is_usable(1) && allocation.is_open_to_host()) {
      const std::optional<HostConflict> race = open_.step.unordered ? std::nullopt : context_.conflict_with(access);
      if (race) open_.step.unordered = number_of(race->operation);
    } else {
      fault_at(access.site.place, location);
    }
    const bool is_within_call = access.site.is_of_runtime() || context_.scheduler.clocks().is_host_function();
    if (is_within_call) return;
    if (!accesses_since_call_.emplace(access.site.place, &allocation, access.is_write, has_trouble()).second) {
      open_ = {.step = {.peak_bytes = ledger_.live_bytes()}};
      return;
    }
    open_.used.push_back(ledger_.number_of(allocation));
    (access.is_write ? open_.activity.destination : open_.activity.source) = allocation.address;
    CallSite site = access.site;
    site.name = access.is_write ? "write" : "read";
    close_step(Step::Kind::access, site);
  }

  /// The pages that the host's access has just faulted in are that access's time, and not the next call's.
  void on_migration(const Migration& migration) override {
    if (migration.is_to_device || !migration.is_fault || migration.cause.is_of_runtime() ||
        context_.scheduler.clocks().is_host_function() || recording_.steps.empty()) {
      return;
    }
    closed_at_ += seconds_of(migration, context_.devices.at(migration.device).profile);
    recording_.host_entries.back().end = recording_.steps.back().entry.end = closed_at_;
  }

  bool watches_warps() const override { return close_ups_.wants_warps(); }
  void on_kernel_access(const KernelAccess& access) override { close_ups_.take(access); }

  void on_bad_access(const BadAccess& bad) override {
    close_ups_.take(bad);
    fault_at(bad.lanes.place);
    if (bad.access.space != ptx::Space::shared) fault_at(bad.lanes.place, bad.location);
  }
  void on_bad_range(const BadRange& bad) override { fault_at(bad.call.place, bad.location); }
  void on_bad_release(const BadRelease& bad) override {
    fault_at(bad.call.place, bad.location);
    // No `on_call` follows the host's own `free`.
    if (bad.call.is_of_runtime() || open_.activity.launch) return;
    open_.activity.destination = bad.location.address;
    close_step(Step::Kind::access, {.name = "free", .place = bad.call.place, .author = bad.call.author});
  }
  void on_bad_direction(const BadDirection& bad) override { fault_at(bad.call.place); }
  void on_bad_launch(const BadLaunch& bad) override { open_.step.kernel = bad.kernel->name; }
  void on_local_fault(const LaunchEvent&, const ptx::LocalFault& fault) override { fault_at(fault.lanes.place); }
  void on_assertion(const LaunchEvent&, const ptx::Lanes& lanes, std::string_view) override { fault_at(lanes.place); }
  void on_unwritten_use(const UnwrittenUse& use) override {
    fault_at(use.origin.place);
    fault_at(use.lanes.place);
  }
  void on_crash(const Crash& crash) override {
    crashed_at_ = crash.place;
    fault_at(crash.place, crash.location);
  }

  void on_end(const ProgramEnd& end) override {
    if (end.has_exited) scenes_.forget_frames();
    const std::string_view how = end.has_exited ? "ends" : crashed_at_ ? "crashes" : "is stopped";
    close_step(Step::Kind::end, {how, crashed_at_.value_or(Place::unknown)});
    close_ups_.write_to(recording_);
  }

 private:
  /// What has happened since the last step. The numbers are those of blocks.
  struct OpenStep {
    Step step;
    Activity activity;
    std::vector<std::size_t> made;
    std::vector<std::size_t> used;
    std::vector<std::size_t> released;
  };

  void fault_at(Place place) {
    if (open_.step.faults.size() < most_places_in_step) open_.step.faults.insert(ledger_.keep(place));
  }

  void fault_at(Place place, const Location& location) {
    fault_at(place);
    if (!open_.activity.fault) open_.activity.fault = location.address;
  }

  bool has_trouble() const { return !open_.step.faults.empty() || open_.step.unordered; }

  /// The queued work that `later` conflicts with.
  std::optional<std::size_t> find_unordered(const Footprint& later, const VectorClock& after) {
    const History::Use* use = context_.history.find_unordered(later, after, [&](const History::Use& candidate) {
      return conflict_between(candidate.footprint, later) &&
             !context_.queued_writes.has_published(*candidate.operation);
    });
    return use != nullptr ? number_of(*use->operation) : std::nullopt;
  }

  std::optional<std::size_t> number_of(const Operation& operation) {
    const Moment moment = operation.moment;
    const std::vector<std::size_t>& numbers = work_numbers_[moment.stream];
    return moment.tick <= numbers.size() ? std::optional(numbers[moment.tick - 1]) : std::nullopt;
  }

  void close_step(Step::Kind kind, const CallSite& site) {
    Step& step = open_.step;
    const double now = std::max(closed_at_, context_.scheduler.host_time());
    step.kind = kind;
    step.is_students = site.is_students();
    step.entry = {site.name, ledger_.keep(site.place), std::exchange(closed_at_, now), now, step.entry.has_waited};
    if (kind != Step::Kind::end) recording_.host_entries.push_back(step.entry);
    recording_.peak_bytes = std::max(recording_.peak_bytes, step.peak_bytes);

    if (kind == Step::Kind::end || folding_.keeps(site.name, site.place, site.caller, has_trouble())) {
      take_scene();
      recording_.steps.push_back(std::move(step));
    } else {
      fold(step);
    }
    const std::size_t number = recording_.steps.size() - 1;
    for (const std::size_t block : open_.made) recording_.blocks[block].made = number;
    for (const std::size_t block : open_.used) recording_.blocks[block].last_used = number;
    for (const std::size_t block : open_.released) recording_.blocks[block].released = number;
    for (; numbered_work_ < recording_.work.size(); ++numbered_work_) recording_.work[numbered_work_].step = number;
    open_ = {.step = {.peak_bytes = ledger_.live_bytes()}};
  }

  void take_scene() {
    const bool matters = has_trouble() || open_.step.kind == Step::Kind::end;
    if (scene_bytes_ > (matters ? most_scene_bytes_with_trouble : most_scene_bytes)) return;
    Scene scene = scenes_.read(open_.activity, open_.step.kind == Step::Kind::call);
    if (recording_.scenes.empty() || recording_.scenes.back() != scene) {
      scene_bytes_ += compact_json(scene_json(scene)).size();
      recording_.scenes.push_back(std::move(scene));
    }
    open_.step.scene = recording_.scenes.size() - 1;
  }

  void fold(const Step& step) {
    if (recording_.steps.back().kind != Step::Kind::fold) {
      recording_.steps.push_back({.kind = Step::Kind::fold, .entry = {.start = step.entry.start}, .count = 0});
    }
    Step& folded = recording_.steps.back();
    ++folded.count;
    folded.entry.end = step.entry.end;
    folded.peak_bytes = std::max(folded.peak_bytes, step.peak_bytes);
    if (folded.folded_places.size() < most_places_in_step) folded.folded_places.insert(step.entry.place);
  }

  Recording& recording_;
  const Context& context_;
  Ledger ledger_;
  SceneReader scenes_{context_, ledger_};
  CloseUps close_ups_{ledger_};
  Folding folding_;

  OpenStep open_;
  double closed_at_ = 0;
  std::size_t scene_bytes_ = 0;
  std::size_t numbered_work_ = 0;
  std::optional<std::size_t> unordered_with_work_;
  std::optional<Place> crashed_at_;
  std::map<std::uint32_t, std::vector<std::size_t>> work_numbers_;  ///< By stream and tick.
  std::set<std::tuple<Place, const Allocation*, bool, bool>> accesses_since_call_;
};

}  // namespace

std::function<Observer&(const Context&, const SourceMap&)> record_into(Recording& recording) {
  return [&recording, recorder = std::make_shared<std::optional<Recorder>>()](const Context& context,
                                                                              const SourceMap& sources) -> Observer& {
    recording = {};
    return recorder->emplace(recording, context, sources);
  };
}

}  // namespace memlings::picture
