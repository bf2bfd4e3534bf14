#include "judge/judge.hpp"
#include "judge/linked_run.hpp"
#include "judge/parallel.hpp"
#include "judge/program_units.hpp"
#include "judge/run_verdict.hpp"
#include "support/stopwatch.hpp"

namespace memlings {
namespace {

/// The mistakes of all files, or else the first reason why one was not compiled.
std::optional<Refusal> joint_refusal(const std::vector<Object>& objects) {
  std::optional<Refusal> joint;
  for (const Object& object : objects) {
    if (!object.refusal) continue;
    if (!joint) joint = Refusal{.reason = object.refusal->reason};
    joint->findings.insert(joint->findings.end(), object.refusal->findings.begin(), object.refusal->findings.end());
  }
  if (joint && !joint->findings.empty()) joint->reason.clear();
  return joint;
}

Verdict link_and_run(const Toolchain& toolchain, const RunRequest& request, const std::vector<Unit>& units,
                     const std::vector<Object>& objects) {
  if (const auto refusal = joint_refusal(objects)) return refused_verdict(*refusal);
  std::vector<const Object*> linked;
  Snapshot sources;
  for (std::size_t i = 0; i < units.size(); ++i) {
    linked.push_back(&objects[i]);
    sources.insert(sources.end(), units[i].sources.begin(), units[i].sources.end());
  }
  const Executable executable(toolchain, linked, nullptr, std::move(sources));
  if (executable.refusal()) return refused_verdict(*executable.refusal());

  const Stopwatch stopwatch;
  Verdict verdict = verdict_of_run(run_linked(toolchain, executable,
                                              {.arguments = request.arguments,
                                               .inherits_standard_input = true,
                                               .card = request.card,
                                               .limits = run_limits(request.budget),
                                               .supervision = request.supervision}),
                                   request.budget);
  verdict.run_seconds = stopwatch.seconds();
  return verdict;
}

}  // namespace

Verdict run_program(const Installation& installation, const RunRequest& request) {
  const Stopwatch stopwatch;
  const Toolchain toolchain(installation, request.supervision.cancelled);
  const std::vector<Unit> units = units_of(toolchain, request);
  std::vector<Object> objects(units.size());
  for_each_index(units.size(), jobs_for_one_check(),
                 [&](std::size_t i) { objects[i] = compile(toolchain, units[i].sources, units[i].options); });

  Verdict verdict = link_and_run(toolchain, request, units, objects);
  for (const Object& object : objects) verdict.compiler_output += object.compiler_output;
  verdict.compile_seconds = stopwatch.seconds() - verdict.run_seconds;
  return verdict;
}

}  // namespace memlings
