#include "sim/device/history.hpp"

#include "model/limits.hpp"

namespace memlings {
namespace {

bool covers(const Footprint& all, const Footprint& part) {
  return all.reads.covers(part.reads) && all.writes.covers(part.writes) && all.atomic_reads.covers(part.atomic_reads) &&
         all.atomic_writes.covers(part.atomic_writes);
}

}  // namespace

void History::add(const std::shared_ptr<const Operation>& operation, Footprint footprint) {
  auto& streams = uses_[footprint.allocation];
  std::erase_if(streams,
                [&](const auto& stream) { return waited_by_all_.includes(stream.second.back().operation->moment); });
  std::deque<Use>& uses = streams[operation->moment.stream];
  // Forgetting older uses can hide a mistake, but cannot invent one.
  while (!uses.empty() &&
         (uses.size() >= limit::unwaited_uses || waited_by_all_.includes(uses.front().operation->moment))) {
    uses.pop_front();
  }
  // Whatever conflicts with the earlier use then conflicts with this one too.
  if (!uses.empty() && covers(footprint, uses.back().footprint)) uses.pop_back();
  uses.push_back({operation, std::move(footprint)});
}

}  // namespace memlings
