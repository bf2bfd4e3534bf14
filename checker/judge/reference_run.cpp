#include "judge/reference_run.hpp"

#include <fmt/format.h>

#include "compile/source_text.hpp"
#include "judge/case_judgement.hpp"
#include "judge/judge.hpp"
#include "judge/parallel.hpp"
#include "judge/program_outputs.hpp"
#include "judge/program_reference.hpp"
#include "judge/program_units.hpp"
#include "judge/recorded_reference.hpp"
#include "judge/records.hpp"
#include "judge/requirements.hpp"
#include "judge/work_spread.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace memlings {
namespace {

std::string summary_of(const Finding& finding) {
  const std::string place =
      finding.where.file.empty() ? "" : fmt::format("{}:{}: ", finding.where.file, finding.where.line);
  return fmt::format("{}{}: {}", place, finding.rule, finding.message);
}

ReferenceRun unbuilt(std::string_view what, const Refusal& refusal) {
  return {.failure = fmt::format("the exercise's {} does not build: {}", what,
                                 refusal.findings.empty() ? refusal.reason : summary_of(refusal.findings.front()))};
}

/// Fills in `reference`, and returns why it failed, if it did.
std::string record_case(const CheckSetup& setup, const ExerciseProgram& program, std::size_t index,
                        ReferenceCase& reference) {
  std::vector<KernelWork> kernels;
  const Execution execution = program.run_case(index, {}, kernels);
  reference.outputs = setup.driver ? execution.outputs : with_expected_files(setup.cases[index], execution.outputs);
  reference.expected_rules = execution.expected_rules;
  reference.measures = execution.measures;
  reference.measures.merge(work_measures(kernels));
  reference.work = execution.work;
  reference.input_values_loaded = execution.input_values_loaded;

  const CaseJudgement judgement = judge_case(reference, execution, setup.exercise.forbidden_warnings);
  const Finding* const error = first_error(judgement.findings);
  std::string fault = error != nullptr ? summary_of(*error) : judgement.no_verdict_reason;
  if (fault.empty() && !setup.driver) fault = fault_of_outputs(setup, program, index, execution);
  if (!fault.empty()) {
    return fmt::format("the exercise's reference solution fails the case \"{}\": {}", reference.name, fault);
  }
  if (const Scramble scramble = scramble_for(setup.exercise, reference.name);
      scramble != Scramble::nothing && !is_large(reference)) {
    const Execution scrambled = program.run_case(index, scrambled_run(scramble, reference.work));
    if (scrambled.termination == Termination::cancelled) return scrambled.reason;
    reference.result_depends_on_kernels = was_changed_by_scrambling(execution.outputs, scrambled);
  }
  return {};
}

/// Hidden cases continue the public driver's text.
std::uint64_t public_line_count(const Exercise& exercise) {
  return exercise.hidden_cases.empty() || exercise.program ? UINT64_MAX : lines_of(read_source(exercise.driver)).size();
}

/// The cases, with their names alone.
ReferenceRun listed_cases(const CheckSetup& setup, const ExerciseProgram& program) {
  ReferenceRun run;
  for (const ProgramCase& chosen : setup.cases)
    run.cases.push_back({.name = chosen.name, .is_hidden = chosen.is_hidden});
  if (!setup.driver) return run;
  const Execution listing = program.list_cases();
  if (listing.termination != Termination::exited) {
    const Finding* const error = first_error(listing.findings);
    return {.failure =
                "the exercise's reference solution does not start: " + (error ? summary_of(*error) : listing.reason)};
  }
  if (listing.outputs.empty()) return {.failure = fmt::format("{} has no case", setup.exercise.driver.string())};
  const std::uint64_t last_public_line = public_line_count(setup.exercise);
  for (const Output& name : listing.outputs) {
    run.cases.push_back({.name = name.bytes, .is_hidden = name.row_length > last_public_line});
  }
  return run;
}

ReferenceRun run_anew(const CheckSetup& setup) {
  const std::vector<Object> solution = compile_all(setup.toolchain, setup.solution.units);
  if (const std::optional<Refusal> refusal = joint_refusal(solution)) return unbuilt("reference solution", *refusal);
  Object driver = setup.driver ? compile(setup.toolchain, setup.driver->sources, setup.driver->options) : Object{};
  if (driver.refusal) return unbuilt("driver", *driver.refusal);
  const ExerciseProgram program(setup, setup.solution, solution, driver);
  if (program.refusal()) return unbuilt("reference solution", *program.refusal());

  ReferenceRun run = listed_cases(setup, program);
  run.dependencies = dependencies_of(solution);
  run.dependencies.merge(driver.dependencies);
  std::vector<std::string> failures(run.cases.size());
  for_each_index(run.cases.size(), setup.jobs(),
                 [&](std::size_t index) { failures[index] = record_case(setup, program, index, run.cases[index]); });
  for (std::string& failure : failures) {
    if (!failure.empty()) return {.failure = std::move(failure)};
  }
  return run;
}

std::string driver_checksum(const Exercise& exercise) {
  if (exercise.program) return program_checksum(exercise);
  return fingerprint(decode_source(driver_source(exercise), exercise.driver.string()));
}

ReferenceRun read_recorded(const CheckSetup& setup) {
  const std::string path = recorded_reference_path(setup.exercise);
  RecordedReference recorded = parse_recorded(read_file(path), path);
  if (setup.exercise.program) {
    require_unchanged_program(setup.exercise, recorded.driver_checksum);
  } else if (!has_source_fingerprint(driver_source(setup.exercise), setup.exercise.driver.string(),
                                     recorded.driver_checksum)) {
    throw UsageError(fmt::format("{} has changed since its results were recorded; restore it from the handout",
                                 setup.exercise.driver.string()));
  }
  // No seed changes a whole program's cases.
  Reference& cases = recorded.by_seed[setup.driver ? setup.seed : default_seed];
  if (!cases.empty()) return {.cases = std::move(cases)};
  std::vector<std::string> seeds;
  for (const auto& [seed, others] : recorded.by_seed) {
    if (!others.empty()) seeds.push_back(std::to_string(seed));
  }
  throw UsageError(fmt::format("this course has no solutions, so seed {} cannot be checked; `{}` has results for: {}",
                               setup.seed, setup.exercise.name, joined(seeds, ", ")));
}

}  // namespace

std::filesystem::path recorded_reference_path(const Exercise& exercise) {
  return exercise.driver.parent_path() / (exercise.name + ".reference");
}

void record_reference(const Installation& installation, const Exercise& exercise,
                      const std::vector<std::uint64_t>& seeds, const std::filesystem::path& file) {
  const Toolchain toolchain(installation, nullptr);
  RecordedReference recorded{driver_checksum(exercise)};
  for (const std::uint64_t seed : exercise.program ? std::vector{default_seed} : seeds) {
    ReferenceRun run = run_reference(CheckSetup(toolchain, exercise, seed));
    if (!run.failure.empty()) throw ToolError(fmt::format("{}: {}", exercise.name, run.failure));
    recorded.by_seed[seed] = std::move(run.cases);
  }
  write_file_atomically(file, recorded_text(recorded));
}

std::string reference_key(const CheckSetup& setup) {
  const Installation& installation = setup.toolchain.installation;
  const Exercise& exercise = setup.exercise;
  return "reference" + to_record(file_stamp("/proc/self/exe"), file_stamp(installation.runtime_library),
                                 file_stamp(installation.driver_library), sources_key(setup.toolchain, setup.solution),
                                 setup.driver
                                     ? object_key(setup.toolchain, setup.driver->sources, setup.driver->options)
                                     : program_key(setup),
                                 setup.seed, exercise.card, exercise.forbidden_warnings, exercise.requirements,
                                 exercise.takes_any_size, public_line_count(exercise),
                                 setup.is_recorded ? file_stamp(recorded_reference_path(exercise)) : "");
}

ReferenceRun run_reference(const CheckSetup& setup) {
  const Toolchain& toolchain = setup.toolchain;
  const std::string key = reference_key(setup);
  const CacheLock lock = toolchain.cache.lock(key, toolchain.cancelled);
  if (auto entry = toolchain.cache.load(key)) {
    ReferenceRun cached{.dependencies = std::move(entry->dependencies)};
    if (from_record(entry->value, cached.cases)) return cached;
  }
  ReferenceRun run = setup.is_recorded ? read_recorded(setup) : run_anew(setup);
  if (!run.failure.empty() && toolchain.policy && !setup.exercise.hidden_cases.empty()) {
    // Students read this reason, and the details could quote a hidden case.
    run.failure = fmt::format("the exercise's own files fail in the grader; `memlings selfcheck {}` may tell why",
                              setup.exercise.name);
  }
  if (run.failure.empty() && !toolchain.is_cancelled()) {
    toolchain.cache.store(key, {to_record(run.cases), run.dependencies});
  }
  return run;
}

CaseRun scrambled_run(Scramble scramble, std::uint64_t plain_work) {
  // Falsified values may keep a loop from ending. That is a changed result too, so there is no need to wait long.
  constexpr std::uint64_t spare_work = 1'000'000;
  CaseRun run{.limits = case_limits(plain_work), .scramble = scramble};
  run.limits.work = plain_work * 4 + spare_work;
  return run;
}

}  // namespace memlings
