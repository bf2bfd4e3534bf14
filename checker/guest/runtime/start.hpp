#pragma once

namespace memlings::runtime {

/// Maps CUDA's address ranges and installs the signal handlers, the first time that it is called.
void start();

/// Ends the process as that signal would without a handler.
[[noreturn]] void end_by_signal(int signal);

}  // namespace memlings::runtime
