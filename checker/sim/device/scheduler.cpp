#include "sim/device/scheduler.hpp"

namespace memlings {

Scheduler::Scheduler(bool holds_work_back, Runner runner, std::function<void(const Operation&)> on_done)
    : holds_work_back_(holds_work_back), runner_(std::move(runner)), on_done_(std::move(on_done)) {}

void Scheduler::add_device(Queues& queues) {
  devices_.push_back(&queues);
  queues.legacy_stream = create_stream(queues, true);
}

Scheduler::StreamId Scheduler::create_stream(Queues& queues, bool is_blocking) {
  streams_.push_back({.queues = &queues, .is_blocking = is_blocking});
  return static_cast<StreamId>(streams_.size() - 1);
}

Milestone Scheduler::mark(StreamId stream) {
  Stream& queue = streams_.at(stream);
  if (stream == queue.queues->legacy_stream) {
    queue.tail.work.join(queue.queues->queued_blocking);
  } else if (queue.is_blocking) {
    queue.tail.work.join(streams_.at(queue.queues->legacy_stream).tail.work);
  }
  queue.tail.work.drop(waited_);
  queue.tail.not_before = host_time_;
  return queue.tail;
}

void Scheduler::hold(StreamId stream, const Milestone& until) {
  mark(stream);
  Stream& queue = streams_.at(stream);
  queue.tail.work.join(until.work);
  if (queue.is_blocking) queue.queues->queued_blocking.join(until.work);
}

std::shared_ptr<const Operation> Scheduler::enqueue(StreamId stream, Operation operation) {
  Stream& queue = streams_.at(stream);
  const Moment moment{stream, ++queue.ticks};
  operation.device = queue.queues->device;
  operation.after = mark(stream).work;
  operation.moment = moment;
  operation.is_in_default_stream = stream == queue.queues->legacy_stream;
  operation.queued_at = host_time_;
  queue.tail.work.join(moment);
  // With what it waits for, which may be another device's work.
  queue.queues->queued.join(queue.tail.work);
  if (queue.is_blocking) queue.queues->queued_blocking.join(queue.tail.work);

  const auto entry = std::make_shared<Operation>(std::move(operation));
  if (entry->is<LaunchWork>()) latest_kernels_[stream] = entry;
  if (holds_work_back_) {
    held_back_.push_back(entry);
  } else {
    run(entry);
  }
  return entry;
}

void Scheduler::run(const std::shared_ptr<Operation>& operation) {
  Stream& queue = streams_.at(operation->moment.stream);
  double unlimited = 0;
  double& engine_free_at = operation->engine == Engine::none
                               ? unlimited
                               : queue.queues->engine_free_at.at(static_cast<std::size_t>(operation->engine));
  operation->started_at = std::max(engine_free_at, time_of({operation->after, operation->queued_at}));
  operation->ended_at = operation->started_at + runner_(operation);
  engine_free_at = operation->ended_at;
  queue.end_times.push_back(operation->ended_at);
  on_done_(*operation);
}

void Scheduler::run_held_back(const VectorClock& work) {
  for (auto entry = held_back_.begin(); entry != held_back_.end();) {
    if (work.includes((*entry)->moment)) {
      run(*entry);
      entry = held_back_.erase(entry);
    } else {
      ++entry;
    }
  }
}

void Scheduler::run_everything() {
  for (const Queues* queues : devices_) run_held_back(queues->queued);
}

void Scheduler::finish(const Milestone& milestone) {
  run_held_back(milestone.work);
  host_time_ = std::max(host_time_, time_of(milestone));
}

bool Scheduler::wait(const Milestone& milestone) {
  if (has_waited(milestone)) return false;
  finish(milestone);
  waited_.join(milestone.work);
  for (Queues* queues : devices_) {
    queues->queued.drop(waited_);
    queues->queued_blocking.drop(waited_);
  }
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
