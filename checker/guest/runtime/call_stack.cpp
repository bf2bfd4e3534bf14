#include "guest/runtime/call_stack.hpp"

#include <unwind.h>

namespace memlings::runtime {
namespace {

_Unwind_Reason_Code add_frame(_Unwind_Context* context, void* destination) {
  auto& stack = *static_cast<protocol::CallStack*>(destination);
  int was_interrupted = 0;
  const std::uint64_t next_instruction = _Unwind_GetIPInfo(context, &was_interrupted);
  stack.frames[stack.depth++] = {next_instruction - (was_interrupted != 0 ? 0 : 1), _Unwind_GetCFA(context)};
  return stack.depth < protocol::max_frames ? _URC_NO_REASON : _URC_END_OF_STACK;
}

}  // namespace

void capture(protocol::CallStack& stack) {
  stack.depth = 0;
  _Unwind_Backtrace(add_frame, &stack);
}

}  // namespace memlings::runtime
