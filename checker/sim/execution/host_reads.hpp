#pragma once
#include "sim/device/context.hpp"

namespace memlings {

/// Tells whether the host does its own work while the device is busy, by what the host reads and when.
class HostReads final : public Observer {
 public:
  explicit HostReads(const Context& context) : context_(context) {}

  /// Chooses the array that the host's own work is about.
  void watch(std::uint64_t address, std::uint64_t size);
  bool is_watching() const { return end_ > begin_; }
  void note_logged_read(std::uint64_t begin, std::uint64_t end, bool is_on_drivers_thread);
  /// A thread has read so many bytes, of any memory, between its last call and this one.
  void note_reads_before(std::string_view call, std::uint64_t bytes);

  /// `meanwhile_read_bytes` and `late_read_bytes`, if an array is watched.
  std::map<std::string, double> measures() const;

  void on_copy(const CopyEvent& copy) override;
  void on_wait(const CallSite& call) override;

 private:
  enum class Stage : std::uint8_t { before_uploads, queued, waited };

  bool is_device_busy() const;

  const Context& context_;
  std::uint64_t begin_ = 0;
  std::uint64_t end_ = 0;
  VectorClock uploads_;
  bool has_read_array_since_call_ = false;
  bool works_between_polls_ = false;  ///< Such a host never stands still, however soon the device is done.
  std::uint64_t meanwhile_bytes_ = 0;
  Stage stage_ = Stage::before_uploads;
  std::uint64_t timely_bytes_ = 0;
  std::uint64_t late_bytes_ = 0;
};

}  // namespace memlings
