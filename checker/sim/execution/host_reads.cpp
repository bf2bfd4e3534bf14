#include "sim/execution/host_reads.hpp"

#include <utility>

namespace memlings {
namespace {

/// A loop that only polls reads less than this in a round: its handles and its counters.
constexpr std::uint64_t least_bytes_of_work = 64;

/// By a query, or through memory.
bool is_poll(std::string_view call) {
  return call.empty() || call == "memlingsPoll" || call.ends_with("Query");
}

}  // namespace

void HostReads::watch(std::uint64_t address, std::uint64_t size) {
  begin_ = address;
  end_ = address + size;
}

bool HostReads::is_device_busy() const {
  const Scheduler& scheduler = context_.scheduler;
  return !context_.polling.has_answer_on_trial() &&
         (scheduler.unwaited_kernel() != nullptr || !scheduler.waited().includes(uploads_));
}

void HostReads::note_logged_read(std::uint64_t begin, std::uint64_t end, bool is_on_drivers_thread) {
  begin = std::max(begin, begin_);
  end = std::min(end, end_);
  if (begin >= end) return;
  if (!is_on_drivers_thread) {
    meanwhile_bytes_ += end - begin;  // When another thread reads is a matter of timing, so it gets the benefit.
    return;
  }
  has_read_array_since_call_ = true;
  if (stage_ != Stage::before_uploads) (stage_ == Stage::queued ? timely_bytes_ : late_bytes_) += end - begin;
}

void HostReads::note_reads_before(std::string_view call, std::uint64_t bytes) {
  const bool has_worked = std::exchange(has_read_array_since_call_, false) || bytes >= least_bytes_of_work;
  if (!works_between_polls_ && !is_device_busy()) return;
  meanwhile_bytes_ += bytes;
  if (has_worked && is_poll(call)) works_between_polls_ = true;
}

std::map<std::string, double> HostReads::measures() const {
  if (!is_watching()) return {};
  return {{"meanwhile_read_bytes", static_cast<double>(meanwhile_bytes_)},
          {"late_read_bytes", static_cast<double>(late_bytes_ - std::min(late_bytes_, timely_bytes_))}};
}

void HostReads::on_copy(const CopyEvent& copy) {
  if (copy.operation.engine != Engine::upload) return;
  if (copy.is_async) uploads_.join(copy.operation.moment);
  stage_ = Stage::queued;
  late_bytes_ = 0;  // Those reads may have filled the staging buffer for this upload.
}

void HostReads::on_wait(const CallSite& call) {
  if (is_poll(call.name)) return;
  works_between_polls_ = false;
  if (stage_ == Stage::queued) stage_ = Stage::waited;
}

}  // namespace memlings
