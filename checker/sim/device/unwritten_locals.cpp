#include "sim/device/unwritten_locals.hpp"

#include <algorithm>

#include "guest/protocol/poison.hpp"
#include "model/limits.hpp"

namespace memlings {

std::vector<protocol::ByteRun> unwritten_in_local(Context& context, std::uint64_t address, std::uint64_t size) {
  const std::optional<HostObject> local = context.host.local_at(address);
  if (!local || context.stores_pattern_of_locals || size > limit::marked_block_bytes) return {};
  const HostType type = context.host.type_of(*local);
  const std::uint64_t step = type.number_size;
  if (step == 0 || (address - local->address) % step != 0) return {};
  std::vector<std::uint8_t> bytes(size);
  context.host.read({address, size}, reinterpret_cast<std::byte*>(bytes.data()));

  // Among other integers, one alone may be a test's edge case.
  const std::uint64_t shortest = type.has_integers ? std::min(2 * step, local->size) : step;
  std::vector<protocol::ByteRun> runs;
  for (auto next = bytes.begin(); next != bytes.end() && runs.size() < protocol::max_unwritten_runs;) {
    const auto first = std::find(next, bytes.end(), pattern_of_locals);
    next = std::find_if(first, bytes.end(), [](std::uint8_t byte) { return byte != pattern_of_locals; });
    const std::uint64_t begin = (static_cast<std::uint64_t>(first - bytes.begin()) + step - 1) / step * step;
    const std::uint64_t end = static_cast<std::uint64_t>(next - bytes.begin()) / step * step;
    if (end >= begin + shortest) runs.push_back({begin, end - begin});
  }
  return runs;
}

}  // namespace memlings
