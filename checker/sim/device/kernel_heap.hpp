/// @file
/// `malloc` and `free` in a kernel, for one lane.
#pragma once
#include "sim/device/context.hpp"

namespace memlings {

/// 0 when the heap is full.
std::uint64_t allocate_in_kernel(Context& context, const Operation& launch, Place place, std::uint64_t size);
void release_in_kernel(Context& context, const Operation& launch, Place place, std::uint64_t address);

}  // namespace memlings
