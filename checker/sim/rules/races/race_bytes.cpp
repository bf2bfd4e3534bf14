// The part of `RaceFinder` for words whose bytes are used apart. Such a word's cells remember only the latest of them,
// so each byte is also given cells of its own, and visited as if it were a word.
#include <algorithm>
#include <bit>

#include "sim/rules/races/race_finder.hpp"

namespace memlings {

bool RaceFinder::takes_byte_visits(std::span<const Run> runs) {
  const auto has_split_words = [&](const Run& run) { return byte_lines_.contains(run.allocation); };
  if (access_->size >= 4 && (byte_lines_.empty() || std::none_of(runs.begin(), runs.end(), has_split_words)))
    return false;
  *byte_visits_left_ -= std::min<std::uint64_t>(*byte_visits_left_, std::popcount(access_->lanes.mask));
  if (*byte_visits_left_ == 0) byte_visits_left_ = nullptr;
  return true;
}

void RaceFinder::visit_bytes(const Visit& of_word) {
  constexpr std::uint32_t cells = std::tuple_size_v<RaceTrack::Words>;
  const std::uint32_t first_cell = of_word.offset % cells / 4 * 4;
  auto& lines = byte_lines_[run_->allocation];
  if (access_->size >= 4) {
    const auto line = lines.find(of_word.offset / cells);
    if (line == lines.end() || !line->second.is_split[first_cell / 4]) return;
  }
  ByteLine& line = lines[of_word.offset / cells];
  if (!std::exchange(line.is_split[first_cell / 4], true)) split_word(of_word.offset, line.cells, first_cell);
  for (std::uint32_t byte = 0; byte < 4; ++byte) {
    if ((of_word.cell.bytes >> byte & 1U) == 0) continue;
    Visit visit = of_word;
    visit.cell.bytes = 0xf;
    visit.byte = byte;
    visit_cells(line.cells, first_cell + byte, visit);
  }
}

/// So far the word has been used only as a whole, so each byte starts with all that it remembers.
void RaceFinder::split_word(std::uint64_t offset, RaceLine& bytes, std::uint32_t first_cell) {
  const RaceLine& words = shadow_.line(*run_->allocation, offset);
  for (const auto track : {&RaceLine::reads, &RaceLine::writes}) {
    const RaceCell whole = shadow_.cell(words.*track, offset % RaceTrack::line_bytes / 4);
    if (is_stale(whole)) continue;
    for (RaceCell& cell : std::span(shadow_.words(bytes.*track)).subspan(first_cell, 4)) {
      cell = whole;
      if (whole.touch != Touch::listed) continue;
      cell.thread = shadow_.new_history(shelf());
      shadow_.history(shelf(), cell.thread) = shadow_.history(shelf(), whole.thread);
    }
  }
}

}  // namespace memlings
