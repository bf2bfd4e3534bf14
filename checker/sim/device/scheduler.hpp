#pragma once
#include <deque>
#include <functional>
#include <list>
#include <map>
#include <memory>

#include "sim/device/operation.hpp"

namespace memlings {

/// Some queued work that can be waited for: what an event captures.
struct Milestone {
  VectorClock work;
  double not_before = 0;
};

/// Streams, the order between their operations and the host, and the simulated clock.
class Scheduler {
 public:
  using StreamId = std::uint32_t;
  static constexpr StreamId legacy_stream = 0;
  /// Does an operation's work, and returns how many simulated seconds it took.
  using Action = std::function<double(const std::shared_ptr<Operation>&)>;

  /// With `holds_work_back`, an operation runs when the host waits for it; without, as it is queued.
  Scheduler(bool holds_work_back, std::function<void(const Operation&)> on_done);

  StreamId create_stream(bool is_blocking);
  bool is_blocking(StreamId stream) const { return streams_.at(stream).is_blocking; }

  Moment enqueue(StreamId stream, Operation operation, Action action);
  /// All that the next operation of the stream would wait for.
  Milestone mark(StreamId stream);
  Milestone mark_everything() const;
  void hold(StreamId stream, const Milestone& until);

  /// The host waits. False if there was nothing to wait for.
  bool wait(const Milestone& milestone);
  /// The work runs and its time passes, but the host is not ordered after it.
  void finish(const Milestone& milestone);
  /// Runs what is held back, although the host does not wait for it.
  void run_everything();

  const VectorClock& waited() const { return waited_; }
  bool has_waited(const Milestone& milestone) const { return waited_.includes(milestone.work); }
  /// A kernel that the host has not waited for, in any stream or in one.
  const Operation* unwaited_kernel(std::optional<StreamId> stream = std::nullopt) const;

  /// For a milestone whose work has run.
  double time_of(const Milestone& milestone) const;
  double host_time() const { return host_time_; }
  void spend_host_time(double seconds) { host_time_ += seconds; }

 private:
  struct Stream {
    bool is_blocking = true;
    std::uint32_t ticks = 0;
    Milestone tail;
    std::vector<double> end_times;
  };
  struct Entry {
    std::shared_ptr<Operation> operation;
    Action action;
  };

  void run(const Entry& entry);
  void run_held_back(const VectorClock& work);

  bool holds_work_back_;
  std::function<void(const Operation&)> on_done_;
  std::deque<Stream> streams_;
  std::list<Entry> held_back_;
  VectorClock waited_;
  VectorClock queued_;           ///< Everything, less `waited_`.
  VectorClock queued_blocking_;  ///< What the legacy stream waits for, less `waited_`.
  std::map<StreamId, std::shared_ptr<Operation>> latest_kernels_;
  std::array<double, 3> engine_free_at_{};
  double host_time_ = 0;
};

}  // namespace memlings
