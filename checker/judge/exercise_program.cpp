#include "judge/exercise_program.hpp"

#include <csignal>

#include "guest/driver/conventions.hpp"
#include "judge/epilogue.hpp"
#include "judge/judge.hpp"
#include "judge/linked_run.hpp"
#include "judge/parallel.hpp"
#include "sim/execution/work_counter.hpp"

namespace memlings {
namespace {

Snapshot both(Snapshot first, const Snapshot& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Unit exercise_unit(const CheckSetup& setup, const std::filesystem::path& file, const std::optional<std::string>& text,
                   bool is_submitted) {
  // The exercise's own headers lie beside its skeleton, wherever the answer does.
  HeaderSearch search = setup.toolchain.header_search({setup.exercise.driver.parent_path().parent_path()});
  search.is_confined = is_submitted;
  return {with_epilogue(take_snapshot(file, text, search), setup.exercise, search),
          {.role = Role::exercise,
           .include_dirs = search.include_dirs,
           .device_debug = setup.exercise.device_debug,
           .is_confined = setup.toolchain.policy.has_value()}};
}

/// No mistake in an answer raises these signals, but a shutdown or a `kill` does, and its verdict would be kept.
Execution unless_ended_from_outside(Execution execution) {
  for (const int signal : {SIGHUP, SIGINT, SIGTERM}) {
    if (execution.termination != Termination::crashed || execution.exit_code != 128 + signal) continue;
    return {.termination = Termination::cancelled, .reason = "the program was killed from outside"};
  }
  return execution;
}

}  // namespace

CheckSetup::CheckSetup(const Toolchain& toolchain, const Exercise& exercise, std::uint64_t seed)
    : toolchain(toolchain),
      exercise(exercise),
      seed(seed),
      is_recorded(!exists(exercise.solution) && exists(recorded_reference_path(exercise))),
      driver{take_snapshot(exercise.driver, driver_source(exercise), toolchain.header_search()),
             {.role = Role::driver}},
      solution(exercise_unit(
          *this, exercise.solution,
          is_recorded ? std::optional("#error this course was handed out without solutions\n") : std::nullopt, false)) {
}

unsigned CheckSetup::jobs() const {
  return toolchain.policy ? 1 : jobs_for_one_check();
}

Unit CheckSetup::answer(const std::filesystem::path& file, const std::optional<std::string>& text) const {
  return exercise_unit(*this, file, text, toolchain.policy.has_value());
}

ExerciseProgram::ExerciseProgram(const CheckSetup& setup, const Unit& answer, const Object& answer_object,
                                 const Object& driver_object)
    : setup_(setup),
      executable_(setup.toolchain, {&answer_object}, &driver_object, both(answer.sources, setup.driver.sources)) {}

Execution ExerciseProgram::list_cases() const {
  return run_with({list_command}, {});
}

Execution ExerciseProgram::run_case(std::size_t index, const CaseRun& run) const {
  return run_with({case_command, std::to_string(index), std::to_string(setup_.seed)}, run);
}

Execution ExerciseProgram::run_case(std::size_t index, CaseRun run, std::vector<KernelWork>& kernels) const {
  std::optional<WorkCounter> counter;
  run.supervision.observer = [&](const Context&, const SourceMap& sources) -> Observer& {
    return counter.emplace(sources, kernels);
  };
  Execution execution = run_case(index, run);
  for (KernelWork& kernel : kernels) {
    for (SourceLine* place : {&kernel.launched_at, &kernel.repeated_at}) {
      place->file = respelled(place->file, executable_.sources());
    }
  }
  return execution;
}

Execution ExerciseProgram::run_with(std::vector<std::string> arguments, const CaseRun& run) const {
  const ScratchDir working_dir(executable_.path().parent_path());
  return unless_ended_from_outside(run_linked(setup_.toolchain, executable_,
                                              {.arguments = std::move(arguments),
                                               .working_dir = working_dir.path(),
                                               .driver_file = setup_.driver.sources.front().recorded_path,
                                               .card = setup_.exercise.card,
                                               .holds_work_back = run.holds_work_back,
                                               .hides_errors = run.hides_errors,
                                               .scramble = run.scramble,
                                               .limits = run.limits,
                                               .supervision = run.supervision,
                                               .reference_measures = run.reference_measures}));
}

}  // namespace memlings
