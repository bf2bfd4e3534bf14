#pragma once
#include <atomic>
#include <string>

#include "model/limits.hpp"
#include "support/child_process.hpp"

namespace memlings {

struct CaptureLimits {
  double seconds = 60;  ///< Of wall time.
  std::size_t output_bytes = limit::tool_output_bytes;
  const std::atomic<bool>* cancelled = nullptr;
  /// If set, the command is stopped when this folder's disk is all but full: not every tool notices a failed write.
  std::filesystem::path needs_room_in;
};

/// What a command printed, and how it ended.
struct Capture {
  enum class Ending { finished, over_time, over_output, cancelled, disk_full };

  Ending ending = Ending::finished;
  ExitStatus status;
  std::string output;  ///< Standard output and standard error, in the order written.

  bool succeeded() const { return ending == Ending::finished && status.code == 0; }
};

/// Runs `command` to its end or a limit. Throws `ToolError` if it cannot be started.
Capture capture(Command command, const CaptureLimits& limits = {});

}  // namespace memlings
