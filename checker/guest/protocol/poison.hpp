// What fresh memory holds where writes can go unseen: pinned and managed memory, and the host's heap.
#pragma once
#include <cstdint>

namespace memlings {

/// Each byte of a local variable of host code starts with this, from g++ 12 on.
constexpr std::uint8_t pattern_of_locals = 0xFE;

/// For the 8 bytes at an aligned address. It depends on the address, so that no data is likely to equal it. Each half
/// keeps the high byte of the device's poison, and no byte is zero or ASCII.
constexpr std::uint64_t poison_at(std::uint64_t address) {
  return 0xCD80'8080'CD80'8080 | ((address * 0x9e37'79b9'7f4a'7c15 >> 7) & 0x007f'ffff'007f'ffff);
}

}  // namespace memlings
