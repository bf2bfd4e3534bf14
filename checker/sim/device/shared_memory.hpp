#pragma once
#include <deque>
#include <vector>

#include "sim/device/events.hpp"

namespace memlings {

/// The shared variables of one launch's running blocks, by slot.
class SharedMemory {
 public:
  explicit SharedMemory(const LaunchEvent& launch) : launch_(launch) {}

  /// Gives the block in `slot` variables that nothing has written.
  void start_block(std::uint32_t slot);

  /// The variable that holds all `size` bytes at `address`, or null.
  Allocation* holder_of(std::uint32_t slot, std::uint64_t address, std::uint64_t size) {
    if (slot >= blocks_.size()) return nullptr;
    for (Allocation& variable : blocks_[slot].variables) {
      const std::uint64_t offset = address - variable.address;
      if (offset < variable.size && offset + size <= variable.size) return &variable;
    }
    return nullptr;
  }

  /// In or near the nearest variable.
  Location locate(std::uint32_t slot, std::uint64_t address);

 private:
  struct Block {
    std::deque<Allocation> variables;
    std::vector<std::byte> bytes;
  };

  const LaunchEvent& launch_;
  std::deque<Block> blocks_;
};

}  // namespace memlings
