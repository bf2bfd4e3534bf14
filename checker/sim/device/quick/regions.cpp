#include "sim/device/quick/regions.hpp"

#include <utility>

namespace memlings::quick {

Region::Region(const Allocation& real, bool watched)
    : address(real.address), size(real.size), data(real.data), is_watched(watched) {
  stand_in.kind = real.kind;
  stand_in.address = address;
  stand_in.size = size;
  stand_in.data = data;
  if (is_watched) stand_in.written.add(0, size);
}

GlobalRegion::GlobalRegion(Allocation& real, bool watched, Ledger& ledger, std::vector<GlobalRegion*>& visited)
    : Region(real, watched),
      is_over_bus(real.is_host_memory()),
      ledger_(ledger),
      visited_(visited),
      chunks_(size / chunk_bytes + 1),
      visit_{&real} {}

void GlobalRegion::open(std::uint64_t number, ptx::AccessKind kind, Place place) {
  Chunk& chunk = chunks_[number];
  chunk.unwritten = ledger_.open(*visit_.allocation, number, kind);
  if (visit_.chunks.empty()) visited_.push_back(this);
  if (std::ranges::all_of(chunk.marks, std::logical_not{})) visit_.chunks.emplace_back(number, Marks{});
  Place& first_place = kind == ptx::AccessKind::load ? visit_.read_at : visit_.written_at;
  if (first_place == Place::unknown) first_place = place;

  chunk.marks[kind] = std::make_unique<Bits>();
  for (const ptx::AccessKind other : all_kinds) {
    chunk.needs_look[other] |= other != kind || (chunk.unwritten != nullptr && other != ptx::AccessKind::store);
  }
}

Visit GlobalRegion::leave() {
  for (auto& [number, marks] : visit_.chunks) marks = std::exchange(chunks_[number], {}).marks;
  return std::exchange(visit_, {visit_.allocation});
}

}  // namespace memlings::quick
