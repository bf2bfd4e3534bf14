#pragma once
#include "sim/ptx/code.hpp"

namespace memlings::ptx {

class LinkedModule;
struct KernelLayout;

/// Decodes a function for the kernel that runs it. A statement that makes no sense to us becomes an instruction that
/// ends the launch as unsupported.
Code decode(const LinkedModule& module, const KernelLayout& layout, u32 function);

}  // namespace memlings::ptx
