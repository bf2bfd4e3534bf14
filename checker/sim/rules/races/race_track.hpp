#pragma once
#include <array>
#include <cstdint>
#include <cstring>

#include "sim/rules/races/touch.hpp"

namespace memlings {

/// One remembered access to a 4-byte word.
struct RaceCell {
  /// Values of `company`. From 1 to 31, the lane that many further round the warp did the same.
  enum Company : std::uint8_t {
    nobody = 0,
    another_warp = 32,
    another_block = 64,
    agreed = 128,  ///< Of a store: another thread stored the same value.
  };

  std::uint32_t thread = 0;
  std::uint32_t tick = 0;  ///< 0 for none.
  std::uint16_t place = 0;
  std::uint8_t bytes : 4;  ///< A bit for each byte of the word; for a whole line, the words of a thread's part.
  Touch touch : 4;
  std::uint8_t company = nobody;  ///< The farthest thread that did the same, with nothing ordering the two.

  bool operator==(const RaceCell&) const = default;
  /// One comparison of eight bytes; field by field, it stalls the processor.
  bool differs_only_in_thread(const RaceCell& other) const {
    const auto rest_of = [](const RaceCell& cell) { return reinterpret_cast<const char*>(&cell) + sizeof thread; };
    return std::memcmp(rest_of(*this), rest_of(other), sizeof(RaceCell) - sizeof thread) == 0;
  }
};

/// The reads, or the writes, of 64 bytes, in the smallest of three forms that holds them.
///
/// - Whole: consecutive threads cover the line in order, and `summary` is the first one's cell.
/// - Series: evenly spaced threads, such as a block's column, touched neighbouring words. `summary` is the last cell.
/// - Words: each word has a cell of its own in the `RaceShadow`.
class RaceTrack {
 public:
  static constexpr std::uint32_t line_bytes = 64;
  using Words = std::array<RaceCell, line_bytes / 4>;

  RaceCell summary{};  ///< In every form, its tick is the latest.

  bool is_whole() const { return form_ == 0; }
  bool has_words() const { return form_ != 0 && form_ < series_bit; }
  bool is_empty() const { return summary.tick == 0 && is_whole(); }

  /// Under `has_words`: the number of its cells, from 1.
  std::uint32_t words_number() const { return form_; }
  void give_words(std::uint32_t number) {
    form_ = number;
    crowded() = 0;
  }
  /// Under `has_words`: a bit for each word that several warps read at the latest tick. One more reader adds nothing.
  std::uint32_t& crowded() { return summary.thread; }

  /// Records that `thread` touched all four bytes of a word as `model` says, if that starts a series or continues it.
  bool try_series(std::uint32_t word, std::uint32_t thread, const RaceCell& model) {
    if (form_ >= series_bit) {
      const auto step = static_cast<std::int32_t>(thread - summary.thread);
      const std::int32_t due_step = first_word() == last_word() ? static_cast<std::int16_t>(step) : thread_step();
      if (word != last_word() + 1 || step != due_step || !summary.differs_only_in_thread(model)) return false;
      set_series(first_word(), word, step);
    } else {
      if (!is_empty()) return false;
      summary = model;
      set_series(word, word, 0);
    }
    summary.thread = thread;
    return true;
  }

  /// Unless `has_words`.
  RaceCell cell(std::uint32_t word) const {
    RaceCell cell = summary;
    if (is_whole()) {
      if (cell.tick != 0) cell.thread += word / cell.bytes;
      cell.bytes = 0xf;
      return cell;
    }
    cell.thread -= (last_word() - word) * static_cast<std::uint32_t>(thread_step());
    return word >= first_word() && word <= last_word() ? cell : RaceCell{};
  }

 private:
  static constexpr std::uint32_t series_bit = 1U << 31;

  void set_series(std::uint32_t first, std::uint32_t last, std::int32_t step) {
    form_ = series_bit | first << 20 | last << 16 | static_cast<std::uint16_t>(step);
  }
  std::uint32_t first_word() const { return form_ >> 20 & 15; }
  std::uint32_t last_word() const { return form_ >> 16 & 15; }
  std::int32_t thread_step() const { return static_cast<std::int16_t>(form_); }

  std::uint32_t form_ = 0;  ///< Packed, so that both tracks of a line take 32 bytes.
};

}  // namespace memlings
