#pragma once
#include <cstdint>
#include <string>

#include "sim/device/allocation.hpp"
#include "sim/ptx/program.hpp"

namespace memlings {

enum class OperationKind : std::uint8_t { kernel, copy, fill, host_function, prefetch, allocate, release, attach };

/// The part of the card that an operation occupies. Work on different engines can overlap.
enum class Engine : std::uint8_t { compute, upload, download, none };

/// One entry of a stream's queue.
struct Operation {
  OperationKind kind = OperationKind::kernel;
  CallSite call;
  const ptx::Kernel* kernel = nullptr;
  Engine engine = Engine::none;
  /// The call may return before the work is done, but on today's cards hardly does.
  bool is_usually_done_on_return = false;

  Moment moment;
  bool is_in_default_stream = false;
  /// What happens before it, leaving out what the host had waited for when it was queued.
  VectorClock after;
  double queued_at = 0;  ///< On the simulated clock, in seconds.
  double started_at = 0;
  double ended_at = 0;
};

/// The bytes of one allocation that one operation touched.
struct Footprint {
  Allocation* allocation = nullptr;
  ByteSet reads;
  ByteSet writes;
  ByteSet atomic_reads;  ///< Volatile accesses too: two of these never conflict.
  ByteSet atomic_writes;
  Place read_at = Place::unknown;  ///< A kernel's first line that read.
  Place written_at = Place::unknown;
};

}  // namespace memlings
