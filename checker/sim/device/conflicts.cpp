#include "sim/device/conflicts.hpp"

#include <algorithm>

namespace memlings {

std::vector<Extent> extents_of(const Footprint& footprint) {
  std::vector<Extent> extents;
  for (const UseKind& kind : use_kinds) {
    if (const auto bounds = (footprint.*kind.bytes).bounds()) extents.push_back({&kind, bounds->first, bounds->second});
  }
  return extents;
}

Extent extent_of(const HostAccess& access) {
  const auto* const kind = std::find_if(use_kinds.begin(), use_kinds.end(), [&](const UseKind& it) {
    return it.writes == access.is_write && it.is_atomic == access.is_volatile;
  });
  const auto offset = static_cast<std::uint64_t>(access.location.offset);
  return {kind, offset, offset + access.size};
}

bool may_conflict(std::span<const Extent> earlier, std::span<const Extent> later) {
  return std::any_of(earlier.begin(), earlier.end(), [&](const Extent& first) {
    return std::any_of(later.begin(), later.end(), [&](const Extent& second) {
      return can_conflict(*first.kind, *second.kind) && first.begin < second.end && second.begin < first.end;
    });
  });
}

std::optional<Conflict> conflict_between(const Footprint& earlier, const Footprint& later) {
  for (const UseKind& first : use_kinds) {
    for (const UseKind& second : use_kinds) {
      if (!can_conflict(first, second)) continue;
      if (const auto offset = (earlier.*first.bytes).first_common(later.*second.bytes)) {
        return Conflict{*offset, first.writes, second.writes};
      }
    }
  }
  return std::nullopt;
}

std::optional<Conflict> conflict_between(const Footprint& earlier, const HostAccess& later) {
  for (const UseKind& first : use_kinds) {
    if (!can_conflict(first, *extent_of(later).kind)) continue;
    if (const auto offset = (earlier.*first.bytes).first_in(later.location.offset, later.size)) {
      return Conflict{*offset, first.writes, later.is_write};
    }
  }
  return std::nullopt;
}

}  // namespace memlings
