#pragma once
#include "sim/device/host_program.hpp"

namespace memlings {

/// Of the runs from `address` on in which a local still holds the compiler's pattern, the parts that are unwritten.
///
/// Not every write is seen. So a number is unwritten only where a program would hardly choose that value: bytes, pixels
/// and bit masks may well have it, and are left out.
std::vector<protocol::ByteRun> unwritten_numbers(Dwarf* program, const HostObject& local, std::uint64_t address,
                                                 std::span<const protocol::ByteRun> pattern);

}  // namespace memlings
