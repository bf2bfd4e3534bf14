#pragma once
#include <atomic>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>

#include "model/limits.hpp"

namespace memlings::sandbox {

/// These count the worker alone, and not the processes that it starts.
struct WorkerLimits {
  double cpu_seconds = limit::worker_cpu_seconds;
  std::uint64_t memory_bytes = limit::worker_memory_bytes;
  double wall_seconds = limit::worker_wall_seconds;
  const std::atomic<bool>* cancelled = nullptr;
};

struct WorkerResult {
  enum class Ending { finished, over_cpu, over_memory, over_wall_time, cancelled, died };

  Ending ending = Ending::finished;
  std::string value;  ///< What the task returned.
  int signal = 0;     ///< What it died of.
};

/// The task should end soon after `cancelled` is set, which also happens when the caller dies.
using WorkerTask = std::function<std::string(const std::atomic<bool>& cancelled)>;

/// Runs `task` in a copy of this process, so that no input can make it crash, hang or bloat the caller. Its `TMPDIR`
/// is a fresh folder under `temporary_dir`, which is removed however it ends. What it throws is thrown here, as a
/// `UsageError` or a `ToolError`. The task must take no lock that another of the caller's threads may hold.
WorkerResult run_in_worker(const WorkerTask& task, const std::filesystem::path& temporary_dir,
                           const WorkerLimits& limits);

}  // namespace memlings::sandbox
