/// @file
/// A bit for each byte that was touched, in chunks that are made as they are needed.
#pragma once
#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>

#include "sim/ptx/machine.hpp"

namespace memlings::quick {

constexpr std::uint64_t chunk_bytes = 32 << 10;
constexpr std::uint64_t words_per_chunk = chunk_bytes / 64;
constexpr std::uint64_t all_bits = ~std::uint64_t{0};

using Bits = std::array<std::uint64_t, words_per_chunk>;

/// One of something for loads, for stores and for atomics.
template <class T>
struct ByKind : std::array<T, 3> {
  T& operator[](ptx::AccessKind kind) { return this->data()[static_cast<std::size_t>(kind)]; }
  const T& operator[](ptx::AccessKind kind) const { return this->data()[static_cast<std::size_t>(kind)]; }
};
inline constexpr std::array all_kinds{ptx::AccessKind::load, ptx::AccessKind::store, ptx::AccessKind::atomic};

/// Null where nothing was marked.
using Marks = ByKind<std::unique_ptr<Bits>>;

/// Whether accesses of these kinds to one byte, by two threads, need an order.
constexpr bool conflict(ptx::AccessKind one, ptx::AccessKind other) {
  return one != other || one == ptx::AccessKind::store;
}

/// Calls `visit(number, bits)` for each word of marks that a range, which is not empty, has bits in.
[[gnu::always_inline]] inline void for_each_word(std::uint64_t offset, std::uint64_t size, auto visit) {
  const std::uint64_t last = offset + size - 1;
  std::uint64_t bits = all_bits << (offset % 64);
  for (std::uint64_t word = offset / 64;; ++word, bits = all_bits) {
    const bool is_last = word == last / 64;
    visit(word, is_last ? bits & all_bits >> (63 - last % 64) : bits);
    if (is_last) return;
  }
}

}  // namespace memlings::quick
