// Pinned and managed memory is mapped whole if the system allows, and else piece by piece, as under `ulimit -v`.
#pragma once
#include <cstdint>

namespace memlings::runtime {

/// Takes CUDA's addresses. False if something else lies there.
bool reserve_addresses();

/// False if there is no room for the piece.
bool open_window(std::uint64_t address, std::uint64_t size);
void close_window(std::uint64_t address, std::uint64_t size);

/// For a fault. True if it came only from a missing piece: the rules judge a stray access there, and it goes through.
bool open_window_for_fault(std::uint64_t address);

}  // namespace memlings::runtime
