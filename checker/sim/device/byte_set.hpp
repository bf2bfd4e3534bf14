#pragma once
#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace memlings {

/// A set of byte offsets, exact and sparse: a bit for each byte of a chunk that is partly in the set. Its const
/// methods change nothing, so several threads may call them at once.
class ByteSet {
 public:
  static constexpr std::uint64_t chunk_bytes = 32 << 10;
  using RunVisitor = std::function<void(std::uint64_t offset, std::uint64_t size)>;

  void add(std::uint64_t offset, std::uint64_t size) {
    if (std::uint64_t* word = cached_word(offset, size)) {
      *word |= mask(offset, size);
    } else {
      add_slowly(offset, size);
    }
  }

  /// Adds `size` bytes, a power of two up to 64, at each of the offsets, which are multiples of it.
  void add_each(std::span<const std::uint64_t> offsets, std::uint64_t size);

  bool contains(std::uint64_t offset, std::uint64_t size) const {
    const std::uint64_t* word = cached_word(offset, size);
    return word != nullptr ? (~*word & mask(offset, size)) == 0 : contains_slowly(offset, size);
  }

  /// For ranges as in `add_each`.
  bool contains_each(std::span<const std::uint64_t> offsets, std::uint64_t size) const;

  ByteSet copy() const;
  void remove(std::uint64_t offset, std::uint64_t size);
  void clear();
  /// Gives back the memory that only further changes would need.
  void compact();

  bool empty() const { return chunks_.empty(); }
  std::size_t chunk_count() const { return chunks_.size(); }
  /// The first member, and the offset after the last.
  std::optional<std::pair<std::uint64_t, std::uint64_t>> bounds() const;
  std::optional<std::uint64_t> first_in(std::uint64_t offset, std::uint64_t size) const;
  std::optional<std::uint64_t> first_common(const ByteSet& other) const;
  bool covers(const ByteSet& other) const;

  /// Visits the longest runs of members within the range, in order.
  void for_each_run(std::uint64_t offset, std::uint64_t size, const RunVisitor& visit) const;
  void for_each_run(const RunVisitor& visit) const { for_each_run(0, std::uint64_t{1} << 62, visit); }
  /// Visits the longest runs of the range's other offsets, in order.
  void for_each_gap(std::uint64_t offset, std::uint64_t size, const RunVisitor& visit) const;

 private:
  using Bits = std::array<std::uint64_t, chunk_bytes / 64>;
  struct Recent {
    std::uint64_t chunk = ~std::uint64_t{0};
    Bits* bits = nullptr;
  };

  /// For a non-empty range within one word.
  static std::uint64_t mask(std::uint64_t offset, std::uint64_t size) {
    return (~std::uint64_t{0} >> (64 - size)) << (offset % 64);
  }

  std::size_t slot_of(std::uint64_t chunk) const { return chunk & (recent_.size() - 1); }

  std::uint64_t* cached_word(std::uint64_t offset, std::uint64_t size) const {
    if (recent_.empty()) return nullptr;
    const Recent& recent = recent_[slot_of(offset / chunk_bytes)];
    const bool is_cached = recent.chunk == offset / chunk_bytes && size - 1 < 64 - offset % 64;
    return is_cached ? &(*recent.bits)[offset % chunk_bytes / 64] : nullptr;
  }

  /// Calls `visit(word, mask, offset of the word)` for each word of the range in a chunk that exists, until it is true.
  template <typename Visit>
  void find_word(std::uint64_t offset, std::uint64_t size, Visit visit) const;
  static const Bits& view(const std::unique_ptr<Bits>& bits);
  void fit_cache();
  Bits& remember(std::uint64_t chunk, Bits* bits);
  void forget(std::uint64_t chunk);
  Bits& bits_to_add_to(std::uint64_t chunk);
  void add_slowly(std::uint64_t offset, std::uint64_t size);
  bool contains_slowly(std::uint64_t offset, std::uint64_t size) const;

  std::map<std::uint64_t, std::unique_ptr<Bits>> chunks_;  ///< A null pointer stands for a full chunk.
  std::vector<Recent> recent_;  ///< A cache of `chunks_` that only changes fill, with a power of two of entries.
  std::unique_ptr<Bits> full_;  ///< What the cache has for every full chunk; adding to it changes nothing.
};

}  // namespace memlings
