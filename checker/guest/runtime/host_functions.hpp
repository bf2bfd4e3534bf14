// Host functions run on a thread of their own, one at a time. The call that starts one waits until it has ended, so
// that findings do not depend on timing, or until it is stuck: it may be waiting for its caller.
#pragma once
#include <cstdint>

#include "guest/protocol/messages.hpp"

namespace memlings::runtime {

inline thread_local bool is_in_host_function = false;

/// Follows the directive `start_function`, once the socket is free again.
void start_host_function(const protocol::Directive& directive);
/// The thread's own function has returned, and so has ended any local that it gave to a host function.
void note_end_of_thread();

/// The calling thread is about to block, to sleep, or to ask once more. These do nothing outside a host function.
void note_blocking();
void note_sleep();
void note_possible_spin();

/// Changes when a host function ends.
std::uint32_t ended_host_functions();
/// Waits until `ended_host_functions` is no longer `count`.
void await_host_function(std::uint32_t count);
/// The same, but only for a moment. False if none was running.
bool pause_for_host_function(std::uint32_t count);

}  // namespace memlings::runtime
