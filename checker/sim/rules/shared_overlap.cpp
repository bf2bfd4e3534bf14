#include <algorithm>

#include "sim/ptx/lanes.hpp"
#include "sim/rules/rule.hpp"

namespace memlings {
namespace {

/// Reports two `extern __shared__` arrays that are used as if each had its own memory: a store through one replaces
/// what was stored through the other before anything read it, and then both are read there. Names that take turns, or
/// that are two views of the same data, lose no value in that way.
class SharedOverlap final : public Rule {
 public:
  using Rule::Rule;

  void on_launch(const LaunchEvent& launch) override {
    size_ = launch.kernel.dynamic_shared_names.size() > 1 ? launch.launch.dynamic_shared_bytes : 0;
    blocks_.clear();
  }

  bool watches_warps() const override { return size_ != 0; }

  void on_block_start(std::uint32_t slot, std::uint64_t) override {
    if (slot >= blocks_.size()) blocks_.resize(slot + 1);
    blocks_[slot].assign(size_, {});
  }

  void on_kernel_access(const KernelAccess& event) override {
    const ptx::Access& access = event.access;
    if (access.space != ptx::Space::shared) return;
    const Claim claim{access.lanes.place, access.shared_name, stores_constant(access)};
    for (const Run& run : event.runs) {
      if (!run.allocation->is_dynamic_shared) continue;
      for (Byte& byte : std::span(blocks_[access.lanes.id.slot]).subspan(run.offset, run.bytes)) {
        if (access.kind == ptx::AccessKind::store) {
          store(byte, claim);
        } else if (read(byte, access.shared_name)) {
          report(event, std::exchange(byte, {}));
        }
      }
    }
  }

 private:
  /// A store through one name.
  struct Claim {
    Place place = Place::unknown;
    std::uint8_t name = 0;
    bool is_constant = false;
    bool was_read_back = false;  ///< Through the same name, since `lost` was replaced.
  };

  struct Byte {
    Claim latest;
    Claim lost;  ///< What `latest` replaced before anything had read it.
    bool is_unread = false;
  };

  static bool stores_constant(const ptx::Access& access) {
    if (access.kind != ptx::AccessKind::store || access.spread != ptx::Spread::none) return false;
    const auto value_of = [&](std::size_t lane) { return std::span(access.data + lane * access.size, access.size); };
    for (const int lane : ptx::LanesOf{access.lanes.mask}) {
      if (!std::ranges::equal(value_of(lane), value_of(ptx::first_lane(access.lanes.mask)))) return false;
    }
    return true;
  }

  static void store(Byte& byte, const Claim& claim) {
    const auto is_updated = [&](const Claim& earlier) { return earlier.name == claim.name && earlier.was_read_back; };
    if (byte.lost.name != 0 && (is_updated(byte.lost) || is_updated(byte.latest))) return;
    // Memory may be cleared through one name and filled through another.
    const bool was_cleared = byte.latest.is_constant && !claim.is_constant;
    const bool replaces = byte.is_unread && claim.name != 0 && claim.name != byte.latest.name && !was_cleared;
    byte = {claim, replaces ? byte.latest : Claim{}, true};
  }

  /// Whether both names have now been read.
  static bool read(Byte& byte, std::uint8_t name) {
    byte.is_unread = false;
    if (byte.lost.name == 0) return false;
    byte.lost.was_read_back |= name == byte.lost.name;
    byte.latest.was_read_back |= name == byte.latest.name;
    return byte.lost.was_read_back && byte.latest.was_read_back;
  }

  void report(const KernelAccess& event, const Byte& byte) {
    if (log.mistake_at("shared-overlap", byte.latest.place) != nullptr) return;
    const std::string& lost = event.launch.kernel.dynamic_shared_names[byte.lost.name - 1];
    const std::string& latest = event.launch.kernel.dynamic_shared_names[byte.latest.name - 1];
    log.add(
        {.rule = "shared-overlap",
         .place = byte.latest.place,
         .message = fmt::format("in {}, this store to `{}` overwrites `{}`: all `extern __shared__` arrays start at "
                                "the same address",
                                kernel_text(event.launch), latest, lost),
         .notes = {{byte.lost.place, fmt::format("the value that is lost was stored in `{}` here", lost)},
                   {event.access.lanes.place, "by here, both arrays have been read at that address"},
                   launch_note(event.launch)},
         .help = "declare one `extern __shared__` array, and point the second at where the first one's data ends",
         .kernel = &event.launch.kernel,
         .is_in_shared_memory = true});
  }

  std::size_t size_ = 0;                   ///< 0 unless the running kernel has several names.
  std::vector<std::vector<Byte>> blocks_;  ///< By slot.
};

}  // namespace

std::unique_ptr<Rule> make_shared_overlap(const Context& context, FindingLog& log) {
  return std::make_unique<SharedOverlap>(context, log);
}

}  // namespace memlings
