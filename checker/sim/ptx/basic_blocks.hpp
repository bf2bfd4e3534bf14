#pragma once
#include <vector>

#include "sim/ptx/code.hpp"

namespace memlings::ptx {

/// The instructions from `begin` up to `end`.
struct BasicBlock {
  u32 begin = 0;
  u32 end = 0;
  /// A branch lists its target and then where it falls through; a table lists its entries.
  std::vector<u32> successors;
};

/// Block 0 is the entry. Targets in `code` are instruction indices, and its last instruction leaves.
std::vector<BasicBlock> find_basic_blocks(const Code& code);

/// Orders the blocks so that lanes reconverge when the earliest always run first: each block follows those that lead to
/// it, and a loop is one stretch that jumps back from its end alone. Targets become distances from their instruction.
void order_for_reconvergence(Code& code, std::vector<BasicBlock> blocks, Handler jump);

}  // namespace memlings::ptx
