#pragma once
#include <span>

#include "sim/execution/execution.hpp"
#include "support/child_process.hpp"

namespace memlings {

class Arena;

/// The program has closed its socket, which it does by ending.
struct Hangup {};

/// The program has reached one of its `Limits`, or the user has stopped it.
struct LimitReached {
  Termination termination = Termination::over_time;
  std::string reason;
  Place place = Place::unknown;
};

/// The way to a running program. Whatever waits may throw `Hangup` or `LimitReached`.
class ProgramChannel {
 public:
  virtual ~ProgramChannel() = default;

  /// Small messages are collected, and go out before the next `receive`.
  virtual void send(std::span<const std::byte> bytes) = 0;
  virtual void receive(std::span<std::byte> bytes) = 0;

  template <typename Value>
  void send_value(const Value& value) {
    send(std::as_bytes(std::span(&value, 1)));
  }

  template <typename Value>
  Value receive_value() {
    Value value;
    receive(std::as_writable_bytes(std::span(&value, 1)));
    return value;
  }

  /// Collects output and checks the limits, if that is due. All work that was counted so far earns the host time.
  virtual void look_after(std::uint64_t counted_work) = 0;
  /// Has the program say where it is and end; it gets a moment more for that.
  virtual void interrupt() = 0;
  virtual ExitStatus wait_for_exit() = 0;
  /// Ends all of the program's processes, and collects what they have printed.
  virtual void close() = 0;
  /// Whether it has held a quarter of its limit, which no exercise comes near.
  virtual bool has_used_much_memory() const = 0;
};

/// The part of `execute` that follows the program's start: serves it to its end, and fills in `result`.
void simulate(const ExecutionRequest& request, ProgramChannel& program, const Arena& arena, Execution& result);

}  // namespace memlings
