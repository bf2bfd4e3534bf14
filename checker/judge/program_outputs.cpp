#include "judge/program_outputs.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "compile/source_text.hpp"
#include "guest/driver/conventions.hpp"
#include "judge/text_comparison.hpp"
#include "support/errors.hpp"
#include "support/record.hpp"
#include "support/text.hpp"

namespace memlings {
namespace {

namespace fs = std::filesystem;

/// `%g` prints six digits, and another order of additions may change the last two.
constexpr double default_tolerance = 1e-4;

/// A confined program may run as another user. The working folder itself keeps all others out.
void make_open_folders(const fs::path& working_dir, const fs::path& file_name) {
  fs::path folder = working_dir;
  for (const fs::path& part : file_name.parent_path()) {
    if (fs::create_directory(folder /= part)) fs::permissions(folder, fs::perms::all);
  }
}

/// The program could make the name a link to a file that only we may read.
std::optional<std::string> read_written(const fs::path& working_dir, const std::string& name) {
  std::error_code missing;
  if (fs::canonical(working_dir / name, missing) != fs::canonical(working_dir) / name) return std::nullopt;
  try {
    return read_file(working_dir / name, limit::confined_file_bytes);
  } catch (const UsageError&) {
    return std::nullopt;
  }
}

Output output_of(const ProgramCase& chosen, const std::string& name, std::string bytes) {
  constexpr std::array elements{memlings_u8, memlings_u8, memlings_i32, memlings_f32, memlings_f64};
  const OutputType type = name.empty() ? OutputType::text : chosen.output_type;
  const bool is_real = type == OutputType::floats || type == OutputType::doubles;
  Output output{name, elements.at(static_cast<std::size_t>(type))};
  if (type != OutputType::text) {
    output.bytes = std::move(bytes);
    output.tolerance = chosen.tolerance.value_or(is_real ? default_tolerance : 0);
    return output;
  }
  output.bytes = without_ignored_lines(bytes, chosen.ignored);
  output.tolerance = chosen.tolerance.value_or(default_tolerance);
  output.form = chosen.tolerance ? OutputForm::loose_text : OutputForm::text;
  return output;
}

bool looks_binary(std::string_view bytes) {
  return std::ranges::any_of(bytes, [](unsigned char byte) { return byte < '\b'; });
}

/// In an image, a byte that happens to be a space counts as much as any other.
Output file_output(ProgramCase chosen, const std::string& name, std::string bytes) {
  const bool is_raw_image = bytes.starts_with("P4") || bytes.starts_with("P5") || bytes.starts_with("P6");
  if (chosen.output_type == OutputType::text && (is_raw_image || looks_binary(bytes))) {
    chosen.output_type = OutputType::bytes;
    chosen.tolerance.reset();
  }
  return output_of(chosen, name, std::move(bytes));
}

}  // namespace

void lay_out_data(const ProgramCase& chosen, ExecutionRequest& request) {
  try {
    for (const std::string& name : chosen.outputs) make_open_folders(request.working_dir, name);
    for (const auto& [name, place] : chosen.data) {
      make_open_folders(request.working_dir, name);
      fs::copy_file(place, request.working_dir / name);
      fs::permissions(request.working_dir / name, fs::perms{0666});
      request.given_bytes += fs::file_size(place);
    }
    request.given_files = std::distance(fs::recursive_directory_iterator(request.working_dir), {});
  } catch (const fs::filesystem_error& error) {
    throw ToolError(fmt::format("cannot copy a case's data to a temporary folder: {}", error.code().message()));
  }
}

FileDescriptor open_input(const ProgramCase& chosen) {
  if (chosen.input_file.empty() && chosen.input_text.empty()) return FileDescriptor();
  const ScratchDir scratch;
  const fs::path copy = scratch.path() / "input";
  write_file_atomically(copy, chosen.input_file.empty() ? chosen.input_text : read_file(chosen.input_file));
  FileDescriptor input(::open(copy.c_str(), O_RDONLY | O_CLOEXEC));
  if (!input.is_open()) throw ToolError("cannot open a case's standard input");
  return input;
}

void collect_outputs(const ProgramCase& chosen, const fs::path& working_dir, Execution& execution) {
  execution.outputs = {output_of(chosen, "", execution.standard_output)};
  for (const std::string& name : chosen.outputs) {
    if (auto bytes = read_written(working_dir, name)) execution.outputs.push_back(file_output(chosen, name, *bytes));
  }
  if (execution.termination != Termination::exited || execution.exit_code != chosen.exit_status) return;
  execution.outputs.push_back({case_end_output, memlings_u8, std::string(1, '\0')});
  execution.exit_code = 0;
}

std::vector<Output> with_expected_files(const ProgramCase& chosen, std::vector<Output> outputs) {
  for (Output& output : outputs) {
    const auto file = chosen.expected.find(output.name);
    if (file == chosen.expected.end()) continue;
    output.bytes = output.form == OutputForm::elements
                       ? read_file(file->second)
                       : without_ignored_lines(read_source(file->second), chosen.ignored);
  }
  return outputs;
}

std::string first_missing_output(const ProgramCase& chosen, const std::vector<Output>& outputs) {
  for (const std::string& name : chosen.outputs) {
    if (std::ranges::find(outputs, name, &Output::name) == outputs.end()) return name;
  }
  return {};
}

std::string settings_of(const ProgramCase& chosen) {
  const auto& [name, arguments, input_text, input_file, data, outputs, expected, ignored, tolerance, output_type,
               exit_status, is_hidden] = chosen;
  std::vector<std::string> files{input_file.filename()};
  for (const auto& [file, place] : data) files.push_back(file);
  for (const auto& [output, place] : expected) files.insert(files.end(), {output, place.filename()});
  return to_record(name, arguments, input_text, files, outputs, ignored, tolerance, output_type, exit_status,
                   is_hidden);
}

}  // namespace memlings
