#pragma once
#include <cstdint>

namespace memlings::runtime {

struct HeapBlock {
  std::uint64_t begin = 0;
  std::uint64_t size = 0;
  std::uint64_t allocated_by = 0;
};

/// The live block of `malloc` or `new` that holds the address; empty if none is known.
HeapBlock heap_block_around(std::uint64_t address);

}  // namespace memlings::runtime
