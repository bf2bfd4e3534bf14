#include "support/sandbox/sandbox.hpp"

#include <fmt/core.h>

#include <array>

#include "support/capture.hpp"
#include "support/environment.hpp"
#include "support/errors.hpp"
#include "support/sandbox/confinement.hpp"
#include "support/text.hpp"

namespace memlings::sandbox {
namespace {

/// Only a real start tells: containers refuse namespaces and system calls in many ways.
std::optional<std::string> why_unusable(Mechanism mechanism) {
  const ScratchDir scratch;  // A full disk is no fault of the mechanism.
  try {
    ConfinedCommand confined({.arguments = {"/bin/sh", "-c", ":"}, .working_dir = scratch.path()},
                             {mechanism, Occupant::compiler, compiler_paths({})});
    const Capture trial = capture(confined.command());
    confined.program_status(trial.status, trial.output);
    if (trial.succeeded()) return std::nullopt;
    return fmt::format("a trial command ended with status {}", trial.status.code);
  } catch (const ToolError& error) {
    return error.what();
  }
}

}  // namespace

Mechanism choose_mechanism(Isolation isolation, Machine machine) {
  if (isolation == Isolation::waived) return Mechanism::none;
  const std::string wanted = environment_value("MEMLINGS_SANDBOX");
  std::vector<Mechanism> candidates{Mechanism::bubblewrap, Mechanism::landlock};
  if (machine == Machine::disposable) candidates.push_back(Mechanism::permissions);
  std::vector<std::string> names;
  std::string reasons;
  for (const Mechanism mechanism : candidates) {
    names.push_back(fmt::format("'{}'", name_of(mechanism)));
    if (!wanted.empty() && wanted != name_of(mechanism)) continue;
    const std::optional<std::string> reason = why_unusable(mechanism);
    if (!reason) return mechanism;
    reasons += fmt::format("{} ({}); ", name_of(mechanism), *reason);
  }
  if (reasons.empty()) {
    throw UsageError(fmt::format("MEMLINGS_SANDBOX must be {}, not '{}'", joined(names, " or "), wanted));
  }
  throw UsageError(
      fmt::format("submitted code needs a sandbox, and none works here: {}install bubblewrap or use Linux 5.13 or "
                  "newer, or pass --no-sandbox on a machine that holds nothing of value",
                  reasons));
}

std::string_view name_of(Mechanism mechanism) {
  constexpr std::array names{"none", "bubblewrap", "landlock", "permissions"};
  return names.at(static_cast<std::size_t>(mechanism));
}

}  // namespace memlings::sandbox
