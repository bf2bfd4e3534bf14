#pragma once
#include "guest/protocol/messages.hpp"

namespace memlings::runtime {

/// The caller's frames, innermost first. Works in a signal handler.
void capture(protocol::CallStack& stack);

}  // namespace memlings::runtime
