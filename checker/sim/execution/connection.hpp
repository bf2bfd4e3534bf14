#pragma once
#include <chrono>

#include "sim/execution/program_channel.hpp"

namespace memlings {

/// A program in a process of its own: its socket, its output and its limits.
class Connection final : public ProgramChannel {
 public:
  /// Starts the program. Output is appended to `result`.
  Connection(const ExecutionRequest& request, int arena_descriptor, Execution& result);

  void send(std::span<const std::byte> bytes) override;
  void receive(std::span<std::byte> bytes) override;
  void look_after(std::uint64_t counted_work) override;
  void interrupt() override;
  ExitStatus wait_for_exit() override;
  void close() override;
  bool has_used_much_memory() const override { return peak_memory_bytes_ > request_.limits.host_memory_bytes / 4; }

 private:
  using Clock = std::chrono::steady_clock;

  struct Stream {
    Pipe pipe;
    std::string& text;
    const std::function<void(std::string_view)>& listener;
  };

  Command command_for(int arena_descriptor) const;
  pid_t program_id() { return confined_ ? confined_->program_id(*child_) : child_->id(); }
  void write_all(std::span<const std::byte> bytes);
  /// Waits until the socket is ready for `events`, or `timeout_ms` have passed.
  void pump(short events, int timeout_ms);
  bool collect(Stream& stream);
  void check_limits();
  void count_idleness(double used_seconds);
  void check_confined_limits(std::uint64_t threads) const;

  const ExecutionRequest& request_;
  FileDescriptor socket_;
  FileDescriptor childs_socket_;
  std::array<Stream, 2> streams_;
  int arena_descriptor_;
  std::optional<sandbox::ConfinedCommand> confined_;
  std::optional<ChildProcess> child_;
  std::vector<std::byte> outgoing_;
  std::vector<std::byte> incoming_;
  std::span<std::byte> unread_;

  Clock::time_point checked_at_ = Clock::now();
  std::optional<Clock::time_point> interrupted_at_;
  std::uint64_t counted_work_ = 0;
  double cpu_seconds_ = 0;
  double waited_seconds_ = 0;  ///< Since the last check.
  double all_waited_seconds_ = 0;
  double idle_seconds_ = 0;
  std::uint64_t peak_memory_bytes_ = 0;
  bool was_quiet_ = false;  ///< Nothing arrived during the latest wait.
  bool has_flooded_ = false;
};

}  // namespace memlings
