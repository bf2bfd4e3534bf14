#include "sim/device/conflicts.hpp"

namespace memlings {
namespace {

struct UseKind {
  ByteSet Footprint::*bytes;
  bool writes;
  bool is_atomic;
};

/// Writes come first, since they are what a conflict should name.
constexpr UseKind use_kinds[] = {{&Footprint::writes, true, false},
                                 {&Footprint::atomic_writes, true, true},
                                 {&Footprint::reads, false, false},
                                 {&Footprint::atomic_reads, false, true}};

bool can_conflict(const UseKind& first, bool second_writes, bool second_is_atomic) {
  return (first.writes || second_writes) && !(first.is_atomic && second_is_atomic);
}

}  // namespace

std::optional<Conflict> conflict_between(const Footprint& earlier, const Footprint& later) {
  for (const UseKind& first : use_kinds) {
    for (const UseKind& second : use_kinds) {
      if (!can_conflict(first, second.writes, second.is_atomic)) continue;
      if (const auto offset = (earlier.*first.bytes).first_common(later.*second.bytes)) {
        return Conflict{*offset, first.writes, second.writes};
      }
    }
  }
  return std::nullopt;
}

std::optional<Conflict> conflict_between(const Footprint& earlier, const HostAccess& later) {
  for (const UseKind& first : use_kinds) {
    if (!can_conflict(first, later.is_write, later.is_volatile)) continue;
    if (const auto offset = (earlier.*first.bytes).first_in(later.location.offset, later.size)) {
      return Conflict{*offset, first.writes, later.is_write};
    }
  }
  return std::nullopt;
}

}  // namespace memlings
