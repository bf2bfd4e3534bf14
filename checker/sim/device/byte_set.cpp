#include "sim/device/byte_set.hpp"

#include <algorithm>
#include <bit>

namespace memlings {
namespace {

constexpr std::uint64_t all_bits = ~std::uint64_t{0};

}  // namespace

const ByteSet::Bits& ByteSet::view(const std::unique_ptr<Bits>& bits) {
  static const Bits full = [] {
    Bits ones;
    ones.fill(all_bits);
    return ones;
  }();
  return bits != nullptr ? *bits : full;
}

void ByteSet::fit_cache() {
  if (recent_.size() > chunks_.size()) return;
  recent_.assign(2 * std::bit_ceil(chunks_.size() + 1), {});
  for (const auto& [chunk, bits] : chunks_) remember(chunk, bits.get());
}

ByteSet::Bits& ByteSet::remember(std::uint64_t chunk, Bits* bits) {
  if (bits == nullptr && full_ == nullptr) full_ = std::make_unique<Bits>(view(nullptr));
  return *(recent_[slot_of(chunk)] = {chunk, bits != nullptr ? bits : full_.get()}).bits;
}

void ByteSet::forget(std::uint64_t chunk) {
  if (Recent& recent = recent_[slot_of(chunk)]; recent.chunk == chunk) recent = {};
}

ByteSet::Bits& ByteSet::bits_to_add_to(std::uint64_t chunk) {
  fit_cache();
  if (const Recent& recent = recent_[slot_of(chunk)]; recent.chunk == chunk) return *recent.bits;
  const auto [entry, is_new] = chunks_.try_emplace(chunk);
  if (is_new) entry->second = std::make_unique<Bits>();
  return remember(chunk, entry->second.get());
}

template <typename Visit>
void ByteSet::find_word(std::uint64_t offset, std::uint64_t size, Visit visit) const {
  const std::uint64_t end = offset + size;
  for (auto chunk = chunks_.lower_bound(offset / chunk_bytes); chunk != chunks_.end(); ++chunk) {
    const std::uint64_t chunk_begin = chunk->first * chunk_bytes;
    if (chunk_begin >= end) return;
    const Bits& bits = view(chunk->second);
    const std::uint64_t stop = std::min(end, chunk_begin + chunk_bytes);
    for (std::uint64_t at = std::max(offset, chunk_begin); at < stop;) {
      const std::uint64_t piece = std::min(stop - at, 64 - at % 64);
      if (visit(bits[at % chunk_bytes / 64], mask(at, piece), at - at % 64)) return;
      at += piece;
    }
  }
}

void ByteSet::add_slowly(std::uint64_t offset, std::uint64_t size) {
  for (const std::uint64_t end = offset + size; offset < end;) {
    const std::uint64_t chunk = offset / chunk_bytes;
    const std::uint64_t stop = std::min(end, (chunk + 1) * chunk_bytes);
    if (stop - offset == chunk_bytes) {
      fit_cache();
      chunks_[chunk] = nullptr;
      remember(chunk, nullptr);
      offset = stop;
      continue;
    }
    for (Bits& bits = bits_to_add_to(chunk); offset < stop;) {
      const std::uint64_t piece = std::min(stop - offset, 64 - offset % 64);
      bits[offset % chunk_bytes / 64] |= mask(offset, piece);
      offset += piece;
    }
  }
}

void ByteSet::add_each(std::span<const std::uint64_t> offsets, std::uint64_t size) {
  fit_cache();
  const std::uint64_t bits = mask(0, size);
  std::span<const Recent> cache = recent_;
  for (const std::uint64_t offset : offsets) {
    const Recent& recent = cache[offset / chunk_bytes & (cache.size() - 1)];
    if (recent.chunk == offset / chunk_bytes) [[likely]] {
      (*recent.bits)[offset % chunk_bytes / 64] |= bits << (offset % 64);
    } else {
      add_slowly(offset, size);
      cache = recent_;
    }
  }
}

bool ByteSet::contains_each(std::span<const std::uint64_t> offsets, std::uint64_t size) const {
  return std::all_of(offsets.begin(), offsets.end(), [&](std::uint64_t offset) { return contains(offset, size); });
}

bool ByteSet::contains_slowly(std::uint64_t offset, std::uint64_t size) const {
  if (chunks_.empty()) return size == 0;
  for (const std::uint64_t end = offset + size; offset < end;) {
    const std::uint64_t chunk = offset / chunk_bytes;
    Recent recent = recent_.empty() ? Recent{} : recent_[slot_of(chunk)];
    const std::uint64_t stop = std::min(end, (chunk + 1) * chunk_bytes);
    if (recent.chunk != chunk) {
      const auto entry = chunks_.find(chunk);
      if (entry == chunks_.end()) return false;
      recent.bits = entry->second.get();
    }
    if (recent.bits == nullptr || recent.bits == full_.get()) offset = stop;
    while (offset < stop) {
      const std::uint64_t piece = std::min(stop - offset, 64 - offset % 64);
      if ((~(*recent.bits)[offset % chunk_bytes / 64] & mask(offset, piece)) != 0) return false;
      offset += piece;
    }
  }
  return true;
}

void ByteSet::remove(std::uint64_t offset, std::uint64_t size) {
  fit_cache();
  const std::uint64_t end = offset + size;
  for (auto chunk = chunks_.lower_bound(offset / chunk_bytes);
       chunk != chunks_.end() && chunk->first * chunk_bytes < end;) {
    std::uint64_t at = std::max(offset, chunk->first * chunk_bytes);
    const std::uint64_t stop = std::min(end, (chunk->first + 1) * chunk_bytes);
    if (stop - at == chunk_bytes) {
      forget(chunk->first);
      chunk = chunks_.erase(chunk);
      continue;
    }
    if (chunk->second == nullptr) {
      chunk->second = std::make_unique<Bits>(view(nullptr));
      remember(chunk->first, chunk->second.get());
    }
    for (Bits& bits = *chunk->second; at < stop;) {
      const std::uint64_t piece = std::min(stop - at, 64 - at % 64);
      bits[at % chunk_bytes / 64] &= ~mask(at, piece);
      at += piece;
    }
    ++chunk;
  }
}

ByteSet ByteSet::copy() const {
  ByteSet other;
  for (const auto& [chunk, bits] : chunks_)
    other.chunks_.emplace_hint(other.chunks_.end(), chunk, bits != nullptr ? std::make_unique<Bits>(*bits) : nullptr);
  return other;
}

void ByteSet::clear() {
  chunks_.clear();
  recent_ = std::vector<Recent>();
  full_.reset();
}

void ByteSet::compact() {
  recent_ = std::vector<Recent>();
  full_.reset();
  for (auto& [chunk, bits] : chunks_) {
    if (bits != nullptr && *bits == view(nullptr)) bits.reset();
  }
}

std::optional<std::pair<std::uint64_t, std::uint64_t>> ByteSet::bounds() const {
  const auto has_members = [](std::uint64_t word) { return word != 0; };
  std::optional<std::pair<std::uint64_t, std::uint64_t>> found;
  for (auto chunk = chunks_.begin(); chunk != chunks_.end() && !found; ++chunk) {
    const Bits& bits = view(chunk->second);
    const auto* const word = std::find_if(bits.begin(), bits.end(), has_members);
    if (word == bits.end()) continue;
    found.emplace(chunk->first * chunk_bytes + 64 * (word - bits.begin()) + std::countr_zero(*word), 0);
  }
  for (auto chunk = chunks_.rbegin(); found && found->second == 0; ++chunk) {
    const Bits& bits = view(chunk->second);
    const auto word = std::find_if(bits.rbegin(), bits.rend(), has_members);
    if (word == bits.rend()) continue;
    found->second = chunk->first * chunk_bytes + 64 * (bits.rend() - word) - std::countl_zero(*word);
  }
  return found;
}

std::optional<std::uint64_t> ByteSet::first_in(std::uint64_t offset, std::uint64_t size) const {
  std::optional<std::uint64_t> first;
  find_word(offset, size, [&](std::uint64_t word, std::uint64_t wanted, std::uint64_t word_begin) {
    if ((word & wanted) != 0) first = word_begin + static_cast<std::uint64_t>(std::countr_zero(word & wanted));
    return first.has_value();
  });
  return first;
}

std::optional<std::uint64_t> ByteSet::first_common(const ByteSet& other) const {
  if (other.chunks_.size() < chunks_.size()) return other.first_common(*this);
  for (const auto& [chunk, bits] : chunks_) {
    const auto twin = other.chunks_.find(chunk);
    if (twin == other.chunks_.end()) continue;
    const Bits& ours = view(bits);
    const Bits& theirs = view(twin->second);
    for (std::size_t word = 0; word < ours.size(); ++word) {
      const std::uint64_t common = ours[word] & theirs[word];
      if (common != 0) return chunk * chunk_bytes + word * 64 + static_cast<std::uint64_t>(std::countr_zero(common));
    }
  }
  return std::nullopt;
}

bool ByteSet::covers(const ByteSet& other) const {
  return std::all_of(other.chunks_.begin(), other.chunks_.end(), [&](const auto& theirs) {
    const auto ours = chunks_.find(theirs.first);
    if (ours == chunks_.end()) return false;
    const Bits& bits = view(theirs.second);
    return ours->second == nullptr ||
           std::equal(bits.begin(), bits.end(), ours->second->begin(),
                      [](std::uint64_t part, std::uint64_t all) { return (part & ~all) == 0; });
  });
}

void ByteSet::for_each_run(std::uint64_t offset, std::uint64_t size, const RunVisitor& visit) const {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  find_word(offset, size, [&](std::uint64_t word, std::uint64_t wanted, std::uint64_t word_begin) {
    for (std::uint64_t rest = word & wanted; rest != 0;) {
      const auto first = static_cast<std::uint64_t>(std::countr_zero(rest));
      const auto length = static_cast<std::uint64_t>(std::countr_one(rest >> first));
      if (word_begin + first != end) {
        if (end != begin) visit(begin, end - begin);
        begin = word_begin + first;
      }
      end = word_begin + first + length;
      rest &= ~mask(first, length);
    }
    return false;
  });
  if (end != begin) visit(begin, end - begin);
}

void ByteSet::for_each_gap(std::uint64_t offset, std::uint64_t size, const RunVisitor& visit) const {
  if (contains(offset, size)) return;
  std::uint64_t at = offset;
  for_each_run(offset, size, [&](std::uint64_t run, std::uint64_t run_size) {
    if (run > at) visit(at, run - at);
    at = run + run_size;
  });
  if (at < offset + size) visit(at, offset + size - at);
}

}  // namespace memlings
