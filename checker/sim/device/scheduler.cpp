#include "sim/device/scheduler.hpp"

namespace memlings {

Scheduler::Scheduler(bool holds_work_back, std::function<void(const Operation&)> on_done)
    : holds_work_back_(holds_work_back), on_done_(std::move(on_done)), streams_(1) {}

Scheduler::StreamId Scheduler::create_stream(bool is_blocking) {
  streams_.push_back({.is_blocking = is_blocking});
  return static_cast<StreamId>(streams_.size() - 1);
}

Milestone Scheduler::mark(StreamId stream) {
  Milestone& tail = streams_.at(stream).tail;
  if (stream == legacy_stream) {
    tail.work.join(queued_blocking_);
  } else if (is_blocking(stream)) {
    tail.work.join(streams_.front().tail.work);
  }
  tail.work.drop(waited_);
  tail.not_before = host_time_;
  return tail;
}

Milestone Scheduler::mark_everything() const {
  return {queued_, host_time_};
}

void Scheduler::hold(StreamId stream, const Milestone& until) {
  mark(stream);
  streams_.at(stream).tail.work.join(until.work);
  if (is_blocking(stream)) queued_blocking_.join(until.work);
}

Moment Scheduler::enqueue(StreamId stream, Operation operation, Action action) {
  Stream& queue = streams_.at(stream);
  const Moment moment{stream, ++queue.ticks};
  operation.after = mark(stream).work;
  operation.moment = moment;
  operation.is_in_default_stream = stream == legacy_stream;
  operation.queued_at = host_time_;
  queue.tail.work.join(moment);
  queued_.join(moment);
  if (queue.is_blocking) queued_blocking_.join(queue.tail.work);

  Entry entry{std::make_shared<Operation>(std::move(operation)), std::move(action)};
  if (entry.operation->kind == OperationKind::kernel) latest_kernels_[stream] = entry.operation;
  if (holds_work_back_) {
    held_back_.push_back(std::move(entry));
  } else {
    run(entry);
  }
  return moment;
}

void Scheduler::run(const Entry& entry) {
  Operation& operation = *entry.operation;
  double unlimited = 0;
  double& engine_free_at =
      operation.engine == Engine::none ? unlimited : engine_free_at_.at(static_cast<std::size_t>(operation.engine));
  operation.started_at = std::max(engine_free_at, time_of({operation.after, operation.queued_at}));
  operation.ended_at = operation.started_at + entry.action(entry.operation);
  engine_free_at = operation.ended_at;
  streams_.at(operation.moment.stream).end_times.push_back(operation.ended_at);
  on_done_(operation);
}

void Scheduler::run_held_back(const VectorClock& work) {
  for (auto entry = held_back_.begin(); entry != held_back_.end();) {
    if (work.includes(entry->operation->moment)) {
      run(*entry);
      entry = held_back_.erase(entry);
    } else {
      ++entry;
    }
  }
}

void Scheduler::run_everything() {
  run_held_back(queued_);
}

void Scheduler::finish(const Milestone& milestone) {
  run_held_back(milestone.work);
  host_time_ = std::max(host_time_, time_of(milestone));
}

bool Scheduler::wait(const Milestone& milestone) {
  if (has_waited(milestone)) return false;
  finish(milestone);
  waited_.join(milestone.work);
  queued_.drop(waited_);
  queued_blocking_.drop(waited_);
  std::erase_if(latest_kernels_, [&](const auto& latest) { return waited_.includes(latest.second->moment); });
  return true;
}

const Operation* Scheduler::unwaited_kernel(std::optional<StreamId> stream) const {
  const auto latest = stream ? latest_kernels_.find(*stream) : latest_kernels_.begin();
  return latest != latest_kernels_.end() ? latest->second.get() : nullptr;
}

double Scheduler::time_of(const Milestone& milestone) const {
  double time = milestone.not_before;
  for (const Moment moment : milestone.work.moments()) {
    time = std::max(time, streams_.at(moment.stream).end_times.at(moment.tick - 1));
  }
  return time;
}

}  // namespace memlings
