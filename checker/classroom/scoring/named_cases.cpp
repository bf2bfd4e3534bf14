#include "classroom/scoring/named_cases.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "judge/reference_run.hpp"
#include "support/text.hpp"

namespace memlings::classroom {

void require_named_cases(const Installation& installation, const Assignment& assignment, std::uint64_t seed,
                         std::optional<sandbox::Policy> policy, const std::atomic<bool>* cancelled) {
  for (const Exercise& exercise : assignment.exercises) {
    const Rubric rubric = assignment.rubric_of(exercise);
    if (rubric.named_cases.empty()) continue;
    const Toolchain toolchain(installation, cancelled, policy);
    const ReferenceRun reference = run_reference(CheckSetup(toolchain, exercise, seed));
    if (!reference.failure.empty()) throw ToolError(fmt::format("{}: {}", exercise.name, reference.failure));
    std::vector<std::string> cases;
    cases.reserve(reference.cases.size());
    for (const ReferenceCase& known : reference.cases) cases.push_back(known.name);
    for (const auto& [name, where] : rubric.named_cases) {
      if (std::ranges::count(cases, name) > 0) continue;
      std::string requirements;
      for (const Requirement& requirement : exercise.requirements) requirements += ", `" + requirement.id + "`";
      const bool is_gate = rubric.gates.contains(name);
      throw UsageError(fmt::format("{}:{}: {} has no {} \"{}\"; it has \"{}\"{}", where.file, where.line, exercise.name,
                                   is_gate ? "case or requirement" : "case", name, joined(cases, "\", \""),
                                   is_gate ? requirements : ""));
    }
  }
}

}  // namespace memlings::classroom
