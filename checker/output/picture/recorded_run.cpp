#include "output/picture/recorded_run.hpp"

#include <algorithm>

#include "judge/answer_program.hpp"
#include "output/picture/recorder.hpp"

namespace memlings::picture {
namespace {

void add_users_files(Snapshot& sources, const Snapshot& more) {
  for (const SourceCopy& copy : more) {
    if (!copy.recorded_path.starts_with(recorded_library_dir) && find_copy(sources, copy.name) == nullptr) {
      sources.push_back(copy);
    }
  }
}

/// The first case that failed, or else the one that an unmet requirement quotes, or else the first.
std::size_t case_to_show(const ExerciseOutcome& outcome) {
  const auto failed = std::find_if(outcome.cases.begin(), outcome.cases.end(), has_failed);
  if (failed != outcome.cases.end()) return static_cast<std::size_t>(failed - outcome.cases.begin());
  const auto unmet = std::find_if(outcome.requirements.begin(), outcome.requirements.end(), has_failed);
  return unmet == outcome.requirements.end() ? 0 : unmet->case_index.value_or(0);
}

}  // namespace

void describe_program(RecordedRun& run, const Installation& installation, const RunRequest& request) {
  const Toolchain toolchain(installation, request.supervision.cancelled);
  run.title = request.files.front().filename().string();
  for (const std::filesystem::path& file : request.files) {
    add_users_files(run.sources, take_snapshot(file, std::nullopt, toolchain.header_search(request.include_dirs)));
  }
}

RecordedRun record_case(const Installation& installation, const Exercise& exercise, const CheckRequest& request,
                        const Verdict& verdict) {
  const Toolchain toolchain(installation, request.supervision.cancelled);
  const CheckSetup setup(toolchain, exercise, request.seed);
  const AnswerSources answer = setup.answer(request.file, request.text);
  RecordedRun run{.title = exercise.name};
  for (const Unit& unit : answer.units) add_users_files(run.sources, unit.sources);
  if (verdict.status == Status::compile_error || !verdict.exercise) return run;

  const AnswerProgram program(setup, answer);
  if (program.refusal()) return run;
  const std::size_t index = case_to_show(*verdict.exercise);
  run.case_name = program.reference()[index].name;
  program.run_case(index, {.observer = record_into(run.recording)});
  return run;
}

}  // namespace memlings::picture
