// The addresses and descriptors that the program and the device agree on.
#pragma once
#include <cstdint>

namespace memlings::layout {

/// Device memory. The program has no access to it.
constexpr std::uint64_t device_begin = 0x2000'0000'0000;
constexpr std::uint64_t device_size = std::uint64_t{16} << 40;

/// Pinned and managed memory: one sparse file that both processes map.
constexpr std::uint64_t arena_begin = device_begin + device_size;
constexpr std::uint64_t arena_size = std::uint64_t{4} << 40;

constexpr bool is_in_arena(std::uint64_t address) {
  return address - arena_begin < arena_size;
}

/// Whether CUDA, and not the host's own allocators, hands this address out.
constexpr bool is_cudas(std::uint64_t address) {
  return address - device_begin < device_size + arena_size;
}

constexpr int socket_descriptor = 198;
constexpr int arena_descriptor = 199;

}  // namespace memlings::layout
