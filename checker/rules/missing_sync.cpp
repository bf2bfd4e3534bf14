#include <set>

#include "device/conflicts.hpp"
#include "rules/rule.hpp"

namespace memlings {
namespace {

/// Reports host code that touches memory which queued work uses, with nothing ordering the two.
class MissingSync final : public Rule {
 public:
  using Rule::Rule;

  void on_host_access(const HostAccess& access) override {
    const Location& location = access.location;
    if (!location.is_usable(1) || !location.allocation->is_open_to_host()) return;
    std::optional<Conflict> conflict;
    const History::Use* use = card.history.find_unordered(*location.allocation, {}, [&](const History::Use& earlier) {
      return (conflict = conflict_between(earlier.footprint, access)).has_value();
    });
    if (use == nullptr || !reported_.emplace(use->operation->call.place, location.allocation->made_by.place).second)
      return;
    add(access, *use->operation, conflict->earlier_writes);
  }

  void on_call(const CallEvent& event) override {
    if (event.status != cudaErrorNotReady || event.call.name != "cudaEventElapsedTime") return;
    report.add({.rule = "missing-sync",
                .severity = Severity::warning,
                .place = event.call.place,
                .message = "`cudaEventElapsedTime` gives no time, since nothing has waited for its events",
                .help = "call `cudaEventSynchronize` on the later event first"});
  }

  void on_end(const ProgramEnd& end) override {
    if (end.unprinted == nullptr || !end.has_exited || end.exit_code != 0) return;
    report.add({.rule = "missing-sync",
                .severity = Severity::warning,
                .place = end.unprinted->call.place,
                .message = fmt::format("the program ends without waiting for {}, so what that prints is lost",
                                       operation_text(*end.unprinted)),
                .help = "call `cudaDeviceSynchronize()` before the program ends"});
  }

 private:
  void add(const HostAccess& access, const Operation& operation, bool is_written) {
    const Allocation& allocation = *access.location.allocation;
    const bool is_kernel = operation.kernel != nullptr;
    const std::string conflict = fmt::format("{} that {} may still be {}", memory_text(allocation),
                                             operation_text(operation), is_written ? "writing" : "reading");
    const std::string wait =
        operation.is_in_default_stream ? "`cudaDeviceSynchronize()`" : "`cudaStreamSynchronize` on its stream";
    const std::string reason =
        is_kernel ? "a launch does not wait for its kernel" : call_text(operation.call) + " only queues its work";
    Mistake mistake{.rule = "missing-sync",
                    .severity = operation.is_usually_done_on_return ? Severity::warning : Severity::error,
                    .subject = allocation.address};
    if (access.site.is_in_students_code) {
      mistake.place = access.site.place;
      mistake.message = fmt::format("{} {} {}", actor_text(access), verb_for(access), conflict);
      mistake.notes = {{operation.call.place,
                        fmt::format("{} here, and nothing has waited for it since",
                                    is_kernel ? kernel_name_text(operation) + " was launched" : "that was queued")}};
      mistake.help = fmt::format("{}; call {} before the {}", reason, wait, access.is_write ? "write" : "read");
    } else {
      mistake.place = operation.call.place;
      mistake.message =
          fmt::format("your function returns without waiting, and its caller {} {}", verb_for(access), conflict);
      mistake.help = fmt::format("{}; call {} before returning", reason, wait);
    }
    report.add(std::move(mistake));
  }

  std::set<std::pair<Place, Place>> reported_;
};

}  // namespace

std::unique_ptr<Rule> make_missing_sync(const Card& card, Report& report) {
  return std::make_unique<MissingSync>(card, report);
}

}  // namespace memlings
