// A volatile or atomic read of memory that CUDA knows may be a poll, and the device decides what that sees.
#pragma once
#include <cstdint>

namespace memlings::runtime {

/// Just before the read. `is_update` if it writes too.
void announce_poll(std::uint64_t address, std::uint64_t size, bool is_update);

/// A call may have queued work that writes anywhere.
void expect_new_work();

}  // namespace memlings::runtime
