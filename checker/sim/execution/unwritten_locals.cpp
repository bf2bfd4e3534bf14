#include "sim/execution/unwritten_locals.hpp"

#include <algorithm>

#include "sim/execution/host_types.hpp"

namespace memlings {

std::vector<protocol::ByteRun> unwritten_numbers(Dwarf* program, const HostObject& local, std::uint64_t address,
                                                 std::span<const protocol::ByteRun> pattern) {
  if (pattern.empty()) return {};
  const HostType type = read_type(program, local.type_entry);
  const FloatingMembers floating = read_floating_members(program, local.type_entry);
  const std::uint64_t step = type.number_size;
  // The store of an argument is not seen, and among other integers one alone may be a test's edge case.
  const bool are_all_judged = step != 0 && !(type.has_integers && local.is_parameter);
  const std::uint64_t shortest = type.has_integers ? std::min(2 * step, local.size) : step;

  const std::uint64_t start = address - local.address;
  std::vector<protocol::ByteRun> runs;
  const auto add = [&](std::uint64_t begin, std::uint64_t end) {
    if (runs.size() < protocol::max_unwritten_runs) runs.push_back({begin - start, end - begin});
  };
  for (const protocol::ByteRun& run : pattern) {
    const std::uint64_t begin = start + run.offset;
    const std::uint64_t end = begin + run.size;
    if (are_all_judged && end / step * step >= (begin + step - 1) / step * step + shortest) {
      add((begin + step - 1) / step * step, end / step * step);
      continue;
    }
    if (floating.members.empty()) continue;
    for (std::uint64_t element = begin - begin % floating.element_size; element < end;
         element += floating.element_size) {
      auto member = std::partition_point(floating.members.begin(), floating.members.end(),
                                         [&](const protocol::ByteRun& it) { return element + it.offset < begin; });
      for (; member != floating.members.end() && element + member->offset + member->size <= end; ++member)
        add(element + member->offset, element + member->offset + member->size);
    }
  }
  return runs;
}

}  // namespace memlings
