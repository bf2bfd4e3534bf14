#pragma once
#include "sim/device/context.hpp"

namespace memlings {

/// The runs that nothing wrote, in order, of a range within a local variable of the calling thread. None for any other.
///
/// g++ fills a fresh local with a pattern, and no write to it is recorded. So a number is unwritten if it holds the
/// pattern, where no program would choose that value: bytes, pixels and bit masks may well have it, and are left out.
std::vector<protocol::ByteRun> unwritten_in_local(Context& context, std::uint64_t address, std::uint64_t size);

}  // namespace memlings
