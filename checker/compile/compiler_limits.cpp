#include "compile/compiler_limits.hpp"

#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>
#include <csignal>

#include "compile/text_scan.hpp"
#include "model/limits.hpp"
#include "support/wording.hpp"

namespace memlings {
namespace {

/// False if this machine's own limit on `resource` comes before `amount`, as `ulimit` or a cluster may set it.
bool machine_allows(int resource, std::uint64_t amount) {
  rlimit limit{};
  return ::getrlimit(resource, &limit) == 0 && limit.rlim_cur >= amount;
}

bool has_room_for(const sandbox::Policy& policy) {
  // Address space also holds the compiler's code and its stack.
  return machine_allows(RLIMIT_DATA, policy.compiler_memory_bytes) &&
         machine_allows(RLIMIT_AS, 2 * policy.compiler_memory_bytes) &&
         machine_allows(RLIMIT_CPU, policy.compiler_cpu_seconds) &&
         machine_allows(RLIMIT_FSIZE, limit::confined_compiler_file_bytes);
}

/// The step that meets a limit is the child of a driver or a shell, each of which has its own words for that.
std::string limit_met_by(const Capture& tool, const sandbox::Policy& policy) {
  const auto says = [&](std::initializer_list<std::string_view> phrases) {
    return std::any_of(phrases.begin(), phrases.end(), [&](auto phrase) { return contains(tool.output, phrase); });
  };
  const auto ended_by = [&](int signal) {
    return tool.status.code == 128 + signal || says({fmt::format("signal {}", signal)});
  };
  if (ended_by(SIGXCPU) || says({"CPU time limit exceeded"})) {
    return fmt::format("takes more than {} s of processor time", policy.compiler_cpu_seconds);
  }
  if (ended_by(SIGXFSZ) || says({"File size limit exceeded", "File too large", "relocation truncated"})) {
    return "gives a program of more than " + size_text(limit::confined_compiler_file_bytes);
  }
  if (says({"out of memory", "Out of memory", "memory exhausted", "bad_alloc", "Cannot allocate memory"})) {
    return fmt::format("takes more than {} of memory", size_text(policy.compiler_memory_bytes));
  }
  if (tool.ending == Capture::Ending::over_output) {
    return fmt::format("gives more than {} of messages", size_text(tool.output.size()));
  }
  return {};
}

}  // namespace

std::optional<Refusal> blame_for_limit(const Capture& tool, const sandbox::Policy& policy, const Snapshot& sources) {
  const std::string limit = limit_met_by(tool, policy);
  if (limit.empty() || !has_room_for(policy)) return std::nullopt;
  return Refusal{{{.rule = resource_limit_rule,
                   .where = {sources.front().spelling, 0},
                   .message = "compiling this file " + limit,
                   .help = "look for a template, macro or `#include` that repeats itself, or for a huge array"}}};
}

}  // namespace memlings
