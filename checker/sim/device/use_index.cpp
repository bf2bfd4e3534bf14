#include "sim/device/use_index.hpp"

#include <algorithm>
#include <bit>

namespace memlings {

UseIndex::Shelf UseIndex::shelf_of(const Extent& extent) {
  return {extent.kind, std::bit_width(extent.end - extent.begin)};
}

void UseIndex::add(const Use& use) {
  for (const Extent& extent : use.extents) shelves_[shelf_of(extent)].insert({extent.begin, extent.end, &use});
}

void UseIndex::remove(const Use& use) {
  for (const Extent& extent : use.extents) shelves_.at(shelf_of(extent)).erase({extent.begin, extent.end, &use});
}

std::vector<const Use*> UseIndex::near(std::span<const Extent> extents) const {
  std::vector<const Use*> uses;
  for (const auto& [shelf, entries] : shelves_) {
    for (const Extent& extent : extents) {
      if (!can_conflict(*shelf.first, *extent.kind)) continue;
      const std::uint64_t reach = std::min(extent.begin, std::uint64_t{1} << shelf.second);
      for (auto entry = entries.lower_bound({extent.begin - reach});
           entry != entries.end() && entry->begin < extent.end; ++entry) {
        if (entry->end > extent.begin) uses.push_back(entry->use);
      }
    }
  }
  return uses;
}

}  // namespace memlings
