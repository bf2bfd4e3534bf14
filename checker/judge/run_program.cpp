#include <unistd.h>

#include "judge/erased_mistakes.hpp"
#include "judge/judge.hpp"
#include "judge/linked_run.hpp"
#include "judge/program_units.hpp"
#include "judge/run_verdict.hpp"
#include "support/errors.hpp"
#include "support/stopwatch.hpp"

namespace memlings {
namespace {

Executable link_all(const Toolchain& toolchain, const std::vector<Unit>& units, const std::vector<Object>& objects) {
  return {toolchain, addresses_of(objects), nullptr, sources_in(units)};
}

std::optional<sandbox::Policy> sandbox_for_reruns() {
  try {
    return sandbox::Policy{sandbox::choose_mechanism(sandbox::Isolation::required)};
  } catch (const UsageError&) {
    return std::nullopt;
  }
}

/// The user asked for one run. So another gets no input, and a sandbox that keeps it from all their files.
Execution run_again(const Toolchain& confined, const RunRequest& request, const Executable& executable) {
  const ScratchDir working_dir(executable.path().parent_path());
  return run_linked(confined, executable,
                    {.arguments = request.arguments,
                     .working_dir = working_dir.path(),
                     .card = request.card,
                     .limits = run_limits(request.budget),
                     .cores = request.cores});
}

std::vector<Finding> find_erased_mistakes(const Toolchain& toolchain, const RunRequest& request,
                                          std::vector<Unit> units, const Executable& optimised,
                                          const Execution& first) {
  const std::optional<sandbox::Policy> policy = sandbox_for_reruns();
  if (!policy) return {};
  const Toolchain confined(toolchain.installation, toolchain.cancelled, policy);
  for (Unit& unit : units) unit.options.device_debug = true;
  const std::vector<Object> objects = compile_all(toolchain, units);
  if (joint_refusal(objects)) return {};
  const Executable unoptimised = link_all(toolchain, units, objects);
  if (unoptimised.refusal()) return {};
  std::vector<Finding> erased = erased_mistakes(run_again(confined, request, unoptimised).findings);
  if (erased.empty()) return {};
  // They may come from the missing input instead, unless the first build does just as well without it.
  const Execution control = run_again(confined, request, optimised);
  if (!is_unexplained_failure(control) || control.work != first.work || control.exit_code != first.exit_code) return {};
  return erased;
}

Verdict link_and_run(const Toolchain& toolchain, const RunRequest& request, const std::vector<Unit>& units,
                     const std::vector<Object>& objects) {
  if (const auto refusal = joint_refusal(objects)) return refused_verdict(*refusal);
  const Executable executable = link_all(toolchain, units, objects);
  if (executable.refusal()) return refused_verdict(*executable.refusal());

  const Stopwatch stopwatch;
  Execution execution = run_linked(toolchain, executable,
                                   {.arguments = request.arguments,
                                    .standard_input = STDIN_FILENO,
                                    .card = request.card,
                                    .limits = request.is_attended ? attended_run_limits() : run_limits(request.budget),
                                    .cores = request.cores,
                                    .supervision = request.supervision});
  const double run_seconds = stopwatch.seconds();
  if (!request.device_debug && is_unexplained_failure(execution)) {
    const std::vector<Finding> erased = find_erased_mistakes(toolchain, request, units, executable, execution);
    execution.findings.insert(execution.findings.begin(), erased.begin(), erased.end());
  }
  Verdict verdict = verdict_of_run(std::move(execution), request.budget);
  verdict.run_seconds = run_seconds;
  return verdict;
}

}  // namespace

Verdict run_program(const Installation& installation, const RunRequest& request) {
  const Stopwatch stopwatch;
  const Toolchain toolchain(installation, request.supervision.cancelled);
  const std::vector<Unit> units = units_of(toolchain, request);
  const std::vector<Object> objects = compile_all(toolchain, units);

  Verdict verdict = link_and_run(toolchain, request, units, objects);
  for (const Object& object : objects) verdict.compiler_output += object.compiler_output;
  verdict.compile_seconds = stopwatch.seconds() - verdict.run_seconds;
  return verdict;
}

}  // namespace memlings
