#include <set>

#include "sim/rules/rule.hpp"

namespace memlings {
namespace {

/// Warns of a host read of write-combined memory.
class WriteCombinedRead final : public Rule {
 public:
  using Rule::Rule;

  void on_host_access(const HostAccess& access) override {
    if (access.is_write || !access.location.is_usable(1)) return;
    const Allocation& allocation = *access.location.allocation;
    if (allocation.kind != MemoryKind::pinned || (allocation.flags & cudaHostAllocWriteCombined) == 0) return;
    if (!reported_.insert(allocation.made_by.place).second) return;
    log.add({.rule = "write-combined-read",
             .severity = Severity::warning,
             .place = is_moved(access) ? allocation.made_by.place : access.site.place,
             .message = "the host reads write-combined memory, which its caches do not hold, so reads can be very slow",
             .notes = {allocation_note(allocation)},
             .help = "use `cudaHostAllocWriteCombined` only for buffers that the host writes and never reads"});
  }

 private:
  std::set<Place> reported_;
};

}  // namespace

std::unique_ptr<Rule> make_write_combined_read(const Context& context, FindingLog& log) {
  return std::make_unique<WriteCombinedRead>(context, log);
}

}  // namespace memlings
