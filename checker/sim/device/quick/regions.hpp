/// @file
/// The memory that a share can reach, with the marks that show whether two accesses met.
#pragma once
#include <vector>

#include "sim/device/quick/access_shapes.hpp"
#include "sim/device/quick/ledger.hpp"

namespace memlings::quick {

/// What marking an access has shown. The worse one is the greater.
enum class Trouble : std::uint8_t {
  none,
  crowded,  ///< It touches what an earlier access did, one of them writing. Both may be one thread's.
  beyond,   ///< The quick pass cannot judge it.
};

struct Region {
  Region(const Allocation& real, bool watched);

  bool holds(std::uint64_t first_address, const AccessShape& shape) const {
    const std::uint64_t offset = first_address + shape.extent.offset - address;
    return offset < size && shape.extent.bytes <= size - offset;
  }

  std::uint64_t address;
  std::uint64_t size;
  std::byte* data;
  bool is_watched;  ///< The race check sees its accesses, so they may meet.
  /// For the race check, which must not use the real one from several threads. All of it counts as written.
  Allocation stand_in;
};

/// One allocation, as the running share has touched it.
class GlobalRegion : public Region {
 public:
  GlobalRegion(Allocation& real, bool watched, Ledger& ledger, std::vector<GlobalRegion*>& visited);

  template <ptx::AccessKind kind>
  [[gnu::always_inline]] Trouble mark(const AccessShape& shape, std::uint64_t first_offset, Place place) {
    Trouble trouble = Trouble::none;
    for (const AccessShape::Piece& piece : shape.pieces()) {
      for_each_word(first_offset + piece.offset, piece.bytes, [&](std::uint64_t word, std::uint64_t bits) {
        Chunk& chunk = chunks_[word / words_per_chunk];
        if (chunk.marks[kind] == nullptr) [[unlikely]]
          open(word / words_per_chunk, kind, place);
        std::uint64_t& marked = (*chunk.marks[kind])[word % words_per_chunk];
        if (chunk.needs_look[kind] || (kind == ptx::AccessKind::store && (marked & bits) != 0))
          trouble = std::max(trouble, look(chunk, word % words_per_chunk, bits, kind));
        marked |= bits;
      });
    }
    return trouble;
  }

  /// Gives up the marks, at the end of a share.
  Visit leave();

  const Allocation& real() const { return *visit_.allocation; }
  const bool is_over_bus;

 private:
  struct Chunk {
    Marks marks{};
    const Bits* unwritten = nullptr;
    ByKind<bool> needs_look{};  ///< There are marks of another kind, or unwritten bytes.
  };

  void open(std::uint64_t number, ptx::AccessKind kind, Place place);
  static Trouble look(const Chunk& chunk, std::uint64_t word, std::uint64_t bits, ptx::AccessKind kind) {
    using ptx::AccessKind;
    const auto among = [&](const Bits* set) { return set != nullptr ? (*set)[word] & bits : 0; };
    const std::uint64_t stored = among(chunk.marks[AccessKind::store].get());
    const std::uint64_t loaded = kind == AccessKind::load ? 0 : among(chunk.marks[AccessKind::load].get());
    if (kind != AccessKind::store && (among(chunk.unwritten) & ~stored) != 0) return Trouble::beyond;
    // Atomics take effect later, so nothing else may touch their bytes.
    if (kind == AccessKind::atomic) return (loaded | stored) != 0 ? Trouble::beyond : Trouble::none;
    if (among(chunk.marks[AccessKind::atomic].get()) != 0) return Trouble::beyond;
    return (loaded | stored) != 0 ? Trouble::crowded : Trouble::none;
  }

  Ledger& ledger_;
  std::vector<GlobalRegion*>& visited_;  ///< By the running share.
  std::vector<Chunk> chunks_;
  Visit visit_;
};

/// One shared variable, as the running block has touched it since its last barrier.
class SharedRegion : public Region {
 public:
  SharedRegion(const Allocation& real, bool watched) : Region(real, watched), words_((size + 63) / 64) {}

  template <ptx::AccessKind kind>
  [[gnu::always_inline]] Trouble mark(const AccessShape& shape, std::uint64_t first_offset, Place) {
    std::uint64_t unwritten = 0, met = 0;
    for (const AccessShape::Piece& piece : shape.pieces()) {
      for_each_word(first_offset + piece.offset, piece.bytes, [&](std::uint64_t number, std::uint64_t bits) {
        Word& word = words_[number];
        if (kind == ptx::AccessKind::store) word.written |= bits;
        unwritten |= ~word.written & bits;
        for (const ptx::AccessKind other : all_kinds) met |= conflict(kind, other) ? word.marks[other] & bits : 0;
        word.marks[kind] |= bits;
      });
    }
    return unwritten != 0 ? Trouble::beyond : met != 0 ? Trouble::crowded : Trouble::none;
  }

  void start_block() { std::ranges::fill(words_, Word{}); }
  void pass_barrier() {
    for (Word& word : words_) word.marks = {};
  }

 private:
  struct Word {
    std::uint64_t written = 0;
    ByKind<std::uint64_t> marks{};
  };

  std::vector<Word> words_;
};

}  // namespace memlings::quick
