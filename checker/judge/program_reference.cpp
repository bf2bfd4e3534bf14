#include "judge/program_reference.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "course/skeletons.hpp"
#include "judge/comparison.hpp"
#include "judge/program_outputs.hpp"
#include "support/errors.hpp"
#include "support/record.hpp"
#include "support/text.hpp"

namespace memlings {
namespace {

/// Students may well edit the other files, such as a Makefile.
bool decides_results(const Program& program, const std::string& name) {
  return is_code_file(name) || std::ranges::any_of(program.cases, [&](const ProgramCase& chosen) {
           return chosen.input_file == program.folder / name || contains(joined(chosen.arguments, " "), name);
         });
}

}  // namespace

std::string program_key(const CheckSetup& setup) {
  std::string key = to_record(original_skeleton(setup.exercise));
  FileStamps stamps;
  for (const std::string& name : setup.exercise.program->given) stamps[setup.exercise.program->folder / name];
  for (const ProgramCase& chosen : setup.cases) {
    key += to_record(settings_of(chosen), chosen.input_file.string());
    if (!chosen.input_file.empty()) stamps[chosen.input_file];
    for (const auto& [name, place] : chosen.data) stamps[place];
    for (const auto& [name, place] : chosen.expected) {
      stamps[place];
      key += to_record(place.string());
    }
  }
  for (auto& [place, stamp] : stamps) stamp = file_stamp(place);
  return key + to_record(stamps);
}

std::string fault_of_outputs(const CheckSetup& setup, const ExerciseProgram& program, std::size_t index,
                             const Execution& execution) {
  if (const std::string name = first_missing_output(setup.cases[index], execution.outputs); !name.empty()) {
    return fmt::format("it does not write `{}`, or writes more than the limit", name);
  }
  // Simulated times are the same in each run, but not for each right answer.
  const bool reads_the_clock = measure_of(execution.measures, "calls.cudaEventElapsedTime") > 0;
  const Execution again = program.run_case(index, {.slows_the_card = reads_the_clock});
  if (!reached_end_of_case(again)) return {};
  const std::optional<Finding> change = compare_outputs(execution.outputs, again.outputs);
  if (!change) return {};
  return fmt::format(
      "its output changes from run to run, so no answer could match it: in a second run, {}; if that is "
      "a time, list a part of its line under `ignore`",
      change->message);
}

std::string program_checksum(const Exercise& exercise) {
  std::string settings;
  for (const ProgramCase& chosen : exercise.program->cases) settings += settings_of(chosen);
  std::string checksum = fingerprint(settings);
  const FileTexts files = starting_files(exercise);
  for (const std::string& name : exercise.program->given) {
    const std::string bytes = decides_results(*exercise.program, name) ? files.at(exercise.name + "/" + name) : "";
    // Git and editors change line ends unasked.
    checksum += ',' + fingerprint(with_plain_line_ends(without_byte_order_mark(bytes)));
  }
  return checksum;
}

void require_unchanged_program(const Exercise& exercise, const std::string& checksum) {
  const std::vector<std::string> then = split(checksum, ',');
  const std::vector<std::string> now = split(program_checksum(exercise), ',');
  if (then == now) return;
  const Program& program = *exercise.program;
  const auto position = then.size() == now.size() ? std::ranges::mismatch(then, now).in1 - then.begin() : 0;
  const std::filesystem::path changed =
      position == 0 ? exercise.lesson_folder() / "lesson.toml" : program.folder / program.given.at(position - 1);
  throw UsageError(fmt::format("{} has changed, and only {} can be handed in; restore it from the handout",
                               changed.string(), joined(program.submit, " and ")));
}

}  // namespace memlings
