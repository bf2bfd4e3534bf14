#include <fmt/core.h>
#include <unistd.h>

#include "cli/commands.hpp"
#include "cli/configuration.hpp"
#include "cli/console.hpp"
#include "cli/console_session.hpp"
#include "cli/interruption.hpp"
#include "compile/expected_compilers.hpp"
#include "course/installed.hpp"
#include "support/capture.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "support/wording.hpp"

namespace memlings {
namespace {

namespace fs = std::filesystem;

constexpr const char* trial_program = R"(__global__ void answer(int* result) { *result = 42; }
int main() {
  int* result = nullptr;
  if (cudaMallocManaged(&result, sizeof(int)) != cudaSuccess) return 1;
  answer<<<1, 1>>>(result);
  if (cudaDeviceSynchronize() != cudaSuccess || *result != 42) return 1;
  return cudaFree(result);
}
)";

/// One thing to look at. `examine` says what it found, or throws what is wrong.
struct Examination {
  std::string part;
  std::function<std::string()> examine;
  std::string remedy;  ///< Empty where what is thrown names one.
  bool is_needed = true;
};

/// The first line of `program --version` that holds `keyword`.
std::string version_of(const fs::path& program, std::string_view keyword) {
  const Capture captured = capture({.arguments = {program.string(), "--version"}});
  if (!captured.succeeded()) throw ToolError(fmt::format("`{} --version` fails", program.string()));
  for (const std::string_view line : lines_of(captured.output)) {
    if (line.find(keyword) != std::string_view::npos) return fmt::format("{} ({})", line, program.string());
  }
  return program.string();
}

std::string nvcc_version(const fs::path& nvcc) {
  require_expected_nvcc(nvcc);
  return version_of(nvcc, "release");
}

std::string host_compiler_version(const fs::path& compiler) {
  require_expected_host_compiler(compiler);
  return version_of(compiler, ".");
}

std::string readable(const fs::path& file) {
  if (::access(file.c_str(), R_OK) != 0) throw ToolError(fmt::format("cannot read {}", file.string()));
  return file.string();
}

std::string writable(const fs::path& folder) {
  const ScratchDir trial(folder);
  write_file_atomically(trial.path() / "trial", "trial");
  return fmt::format("{} ({} free)", folder.string(), size_text(fs::space(folder).available));
}

std::string progress_folder(const Installation& installation) {
  const Workspace workspace = find_workspace(fs::current_path(), installation.home);
  if (is_installed(workspace.root)) return "this folder is in no workspace; `memlings init DIR` makes one";
  return writable(workspace.state_dir());
}

std::string course_size(const CommonOptions& common) {
  const Session session = open_session(common);
  return fmt::format("{} in {}, from {}", counted(session.course.exercises().size(), "exercise"),
                     counted(session.course.lessons().size(), "lesson"), session.installation.home.string());
}

std::string trial_run(const Installation& installation) {
  const ScratchDir scratch;
  write_file_atomically(scratch.path() / "trial.cu", trial_program);
  const Verdict verdict =
      run_program(installation, {.files = {scratch.path() / "trial.cu"}, .supervision = {.cancelled = &interrupted()}});
  if (verdict.status == Status::passed) return "a kernel compiled, and ran on the simulated card";
  throw ToolError(fmt::format("a correct program did not pass: {}{}{}", verdict.reason, verdict.compiler_output,
                              verdict.findings.empty() ? "" : verdict.findings.front().message));
}

std::vector<Examination> examinations(const Installation& installed, const CommonOptions& common) {
  const std::string rebuild = is_installed(own_sources())
                                  ? "build and install memlings again, with the compilers that are there now"
                                  : "run ./memlings in the checkout, which installs what is missing and builds again";
  return {
      {"nvcc", [&] { return nvcc_version(installed.nvcc); }},
      {"host compiler", [&] { return host_compiler_version(installed.host_compiler); }},
      {"CUDA headers", [&] { return readable(installed.cuda_include_dir / "cuda_runtime.h"); }, rebuild},
      {"doctest", [&] { return readable(installed.doctest_include_dir / "doctest" / "doctest.h"); }, rebuild},
      {"runtime", [&] { return readable(installed.runtime_library); }, rebuild},
      {"drivers", [&] { return readable(installed.driver_library); }, rebuild},
      {"course", [&] { return course_size(common); }, "restore or repair that file or folder"},
      {"progress", [&] { return progress_folder(installed); },
       "`memlings init DIR` makes a workspace in a folder of your own"},
      {"cache", [&] { return writable(installed.cache_dir); }, "set MEMLINGS_CACHE to a folder that you can write to"},
      {"trial run", [&] { return trial_run(installed); }, "mend the lines above first; else " + rebuild},
      {"clangd", [] { return version_of("clangd", "version"); }, "optional: it gives your editor completion and types",
       false},
  };
}

int doctor_command(const CommonOptions& common) {
  constexpr int indent = 24;
  const Installation installation = locate_installation();
  std::size_t faults = 0;
  print(Channel::output, fmt::format("memlings {}\n\n", build_configuration.version));
  for (const Examination& examination : examinations(installation, common)) {
    const Span part{fmt::format("{:15}", examination.part), Ink::bold};
    Page page = page_for(Channel::output);
    try {
      page.prose({{"ok       ", Ink::green}, part, {examination.examine()}}, indent);
    } catch (const std::exception& error) {
      faults += examination.is_needed ? 1 : 0;
      page.prose(
          {examination.is_needed ? Span{"PROBLEM  ", Ink::red} : Span{"missing  ", Ink::yellow}, part, {error.what()}},
          indent);
      if (!examination.remedy.empty()) page.prose({{std::string(indent, ' ') + examination.remedy}}, indent);
    }
    if (interrupted()) return exit_no_verdict;
    print(Channel::output, page);
  }
  print(Channel::output,
        faults == 0 ? "\nall is ready; no GPU is needed\n" : "\n" + counted(faults, "problem") + " to mend\n");
  return faults == 0 ? exit_passed : exit_no_verdict;
}

}  // namespace

Action declare_doctor(CLI::App&, CommonOptions& common) {
  return [&common] { return doctor_command(common); };
}

}  // namespace memlings
