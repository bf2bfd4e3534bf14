// Who allocated or freed a block. Unwinding would cost a hundred times as much as `malloc`, so this follows the frame
// pointers, which unoptimised code keeps.
#pragma once
#include "guest/protocol/messages.hpp"

namespace memlings::runtime {

/// 0 stands for an unknown trace.
using TraceNumber = std::uint16_t;

/// Numbers the callers of the running function whose frame this is, as far as they lie in the program's own file.
TraceNumber number_trace(const void* frame);
protocol::Trace trace_numbered(TraceNumber number);

/// For the function that the program has called.
[[gnu::always_inline]] inline TraceNumber trace_callers() {
  const TraceNumber number = number_trace(__builtin_frame_address(0));
  asm volatile("");  // A tail call would give the frame up first.
  return number;
}

}  // namespace memlings::runtime
