#include "sim/device/history.hpp"

#include <algorithm>

#include "model/limits.hpp"

namespace memlings {
namespace {

/// A loop may take turns between a few kernels or buffers.
constexpr std::size_t longest_round = 8;

bool covers(const Use& all, const Use& part) {
  const auto has_extent = [&](const Extent& inner) {
    return std::any_of(all.extents.begin(), all.extents.end(), [&](const Extent& outer) {
      return outer.kind == inner.kind && outer.begin <= inner.begin && inner.end <= outer.end;
    });
  };
  return std::all_of(part.extents.begin(), part.extents.end(), has_extent) &&
         std::all_of(use_kinds.begin(), use_kinds.end(), [&](const UseKind& kind) {
           return (all.footprint.*kind.bytes).covers(part.footprint.*kind.bytes);
         });
}

bool is_searched_first(const Use* first, const Use* second) {
  const Moment one = first->operation->moment;
  const Moment other = second->operation->moment;
  return one.stream != other.stream ? one.stream < other.stream : one.tick > other.tick;
}

}  // namespace

void History::add(const std::shared_ptr<const Operation>& operation, Footprint footprint) {
  Record& record = records_[footprint.allocation];
  if (record.additions_until_sweep-- == 0) sweep(record);
  for (const UseKind& kind : use_kinds) (footprint.*kind.bytes).compact();
  Use use{.operation = operation, .extents = extents_of(footprint)};
  use.footprint = std::move(footprint);

  std::list<Use>& uses = record.streams[operation->moment.stream];
  trim(record, uses);
  // Whatever conflicts with the earlier use then conflicts with this one too.
  auto earlier = uses.end();
  for (std::size_t age = 0; age < longest_round && earlier != uses.begin(); ++age) {
    --earlier;
    const bool is_alike = age == 0 || earlier->operation->call.place == operation->call.place;
    if (!is_alike || !covers(use, *earlier)) continue;
    record.index.remove(*earlier);
    uses.erase(earlier);
    break;
  }
  record.index.add(uses.emplace_back(std::move(use)));
  record.all.join(operation->moment);
}

void History::trim(Record& record, std::list<Use>& uses) const {
  while (!uses.empty() &&
         (uses.size() >= limit::unwaited_uses || waited_by_all_.includes(uses.front().operation->moment))) {
    record.index.remove(uses.front());
    uses.pop_front();
  }
}

void History::sweep(Record& record) const {
  for (auto stream = record.streams.begin(); stream != record.streams.end();) {
    const bool is_over = waited_by_all_.includes(stream->second.back().operation->moment);
    if (is_over) trim(record, stream->second);
    stream = is_over ? record.streams.erase(stream) : std::next(stream);
  }
  record.all.drop(waited_by_all_);
  record.additions_until_sweep = record.streams.size();
}

bool History::is_ordered(const Use& use, const VectorClock& after) const {
  return after.includes(use.operation->moment) || waited_.includes(use.operation->moment);
}

const History::Record* History::record_with_unordered(const Allocation& allocation, const VectorClock& after) const {
  const auto record = records_.find(&allocation);
  if (record == records_.end()) return nullptr;
  VectorClock unordered = record->second.all;
  unordered.drop(waited_);
  return after.includes(unordered) ? nullptr : &record->second;
}

const Use* History::find_unordered(const Allocation& allocation, const VectorClock& after,
                                   const Predicate& matches) const {
  const Record* record = record_with_unordered(allocation, after);
  if (record == nullptr) return nullptr;
  for (const auto& [stream, uses] : record->streams) {
    for (auto use = uses.rbegin(); use != uses.rend() && !is_ordered(*use, after); ++use) {
      if (matches(*use)) return &*use;
    }
  }
  return nullptr;
}

const Use* History::find_unordered(const Footprint& later, const VectorClock& after, const Predicate& matches) const {
  const Record* record = record_with_unordered(*later.allocation, after);
  return record != nullptr ? find_near(*record, extents_of(later), after, matches) : nullptr;
}

const Use* History::find_unordered(const HostAccess& later, const Predicate& matches) const {
  const Record* record = record_with_unordered(*later.location.allocation, {});
  return record != nullptr ? find_near(*record, std::array{extent_of(later)}, {}, matches) : nullptr;
}

const Use* History::find_near(const Record& record, std::span<const Extent> extents, const VectorClock& after,
                              const Predicate& matches) const {
  // Where all streams race with each other, the first will do.
  const Use& first = record.streams.begin()->second.back();
  if (!is_ordered(first, after) && may_conflict(first.extents, extents) && matches(first)) return &first;

  std::vector<const Use*> near = record.index.near(extents);
  std::erase_if(near, [&](const Use* use) { return is_ordered(*use, after); });
  std::sort(near.begin(), near.end(), is_searched_first);
  const auto found = std::find_if(near.begin(), near.end(), [&](const Use* use) { return matches(*use); });
  return found != near.end() ? *found : nullptr;
}

}  // namespace memlings
