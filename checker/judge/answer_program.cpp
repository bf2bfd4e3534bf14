#include "judge/answer_program.hpp"

#include <array>

#include "judge/case_judgement.hpp"
#include "judge/epilogue.hpp"
#include "judge/linked_run.hpp"
#include "judge/parallel.hpp"
#include "judge/program_units.hpp"
#include "judge/requirements.hpp"

namespace memlings {

AnswerProgram::AnswerProgram(const CheckSetup& setup, const AnswerSources& answer) {
  // All but the answer usually come from the cache. When they do not, the three are made side by side; but not for a
  // submission, whose machine may have room for only one compiler.
  const std::array<std::function<void()>, 3> tasks{
      [&] { answer_ = compile_all(setup.toolchain, answer.units); }, [&] { reference_ = run_reference(setup); },
      [&] {
        if (setup.driver) driver_ = compile(setup.toolchain, setup.driver->sources, setup.driver->options);
      }};
  for_each_index(tasks.size(), setup.toolchain.policy ? 1 : tasks.size(),
                 [&](std::size_t index) { tasks.at(index)(); });
  refusal_ = link(setup, answer);
}

std::optional<Verdict> AnswerProgram::link(const CheckSetup& setup, const AnswerSources& answer) {
  if (const auto refusal = joint_refusal(answer_)) return refused_verdict(blaming_the_answer(*refusal, setup.exercise));
  if (!reference_.failure.empty()) return Verdict{.reason = reference_.failure};
  if (driver_.refusal) return Verdict{.reason = "the exercise's driver does not build: " + driver_.refusal->reason};
  validate_case_names(setup.exercise, reference());
  linked_.emplace(setup, answer, answer_, driver_);
  if (linked_->refusal()) return refused_verdict(*linked_->refusal());
  return std::nullopt;
}

std::string AnswerProgram::compiler_output() const {
  std::string output;
  for (const Object& object : answer_) output += object.compiler_output;
  return output;
}

FileStamps AnswerProgram::dependencies() const {
  FileStamps all = reference_.dependencies;
  all.merge(dependencies_of(answer_));
  return all;
}

Execution AnswerProgram::run_case(std::size_t index, const Supervision& supervision) const {
  return linked_->run_case(index, {.limits = case_limits(reference().at(index).work), .supervision = supervision});
}

}  // namespace memlings
