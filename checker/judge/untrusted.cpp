#include "judge/untrusted.hpp"

#include <fmt/core.h>

#include "compile/toolchain.hpp"
#include "judge/answer_sources.hpp"
#include "judge/records.hpp"
#include "support/errors.hpp"
#include "support/sandbox/permissions.hpp"
#include "support/sandbox/worker.hpp"
#include "support/text.hpp"
#include "support/wording.hpp"

namespace memlings {
namespace {

void cut_text(std::string& text, std::size_t most_bytes = 600) {
  text = clipped(text, most_bytes, "...");
}

void cut_list(auto& items, std::size_t most) {
  if (items.size() > most) items.resize(most);
}

void fit_finding(Finding& finding, const std::string& file, const std::set<std::string>& other_files) {
  const auto is_foreign = [&](const SourceLine& where) {
    return where.file != file && !other_files.contains(where.file);
  };
  if (is_foreign(finding.where)) {
    finding.where = {file, 0};
    finding.column = 0;
  }
  for (std::string* text : {&finding.message, &finding.detail, &finding.help}) cut_text(*text);
  cut_list(finding.notes, 12);
  for (Note& note : finding.notes) {
    if (is_foreign(note.where)) note = {.message = std::move(note.message)};
    cut_text(note.message);
  }
}

Verdict over_checkers_limit(const std::string& file, const std::string& amount) {
  return {.status = Status::failed,
          .findings = {{.rule = resource_limit_rule,
                        .where = {file, 0},
                        .message = fmt::format("simulating the program takes more than {}", amount)}}};
}

}  // namespace

Verdict check_in_worker(const ContainedCheck& check, const Exercise& exercise, const CheckRequest& request) {
  using Ending = sandbox::WorkerResult::Ending;
  const std::string file = request.file;
  const std::set<std::string> known = files_known_to_author(exercise, file, request.text);
  const sandbox::WorkerLimits limits{.cancelled = request.supervision.cancelled};
  const sandbox::WorkerResult result = sandbox::run_in_worker(
      [&](const auto& cancelled) { return to_record(fit_to_show(check(cancelled), file, known)); },
      plain_temporary_dir(), limits);
  switch (result.ending) {
    case Ending::finished:
      if (Verdict verdict; from_record(result.value, verdict)) return verdict;
      break;
    case Ending::over_cpu:
      return over_checkers_limit(file, duration_text(limits.cpu_seconds) + " of processor time");
    case Ending::over_memory:
      return over_checkers_limit(file, size_text(limits.memory_bytes) + " of memory");
    case Ending::over_wall_time:
      return {.reason = "the check had not finished after " + duration_text(limits.wall_seconds)};
    case Ending::cancelled:
      return {.reason = cancelled_reason};
    case Ending::died:
      break;
  }
  return {.reason = fmt::format("the checker was ended by signal {} while it judged this file", result.signal)};
}

Verdict fit_to_show(Verdict verdict, const std::string& file, const std::set<std::string>& other_files) {
  cut_text(verdict.reason);
  cut_text(verdict.compiler_output, std::size_t{16} << 10);
  cut_list(verdict.findings, 20);
  for (Finding& finding : verdict.findings) fit_finding(finding, file, other_files);
  cut_list(verdict.kernels, 32);
  for (KernelCounts& kernel : verdict.kernels) cut_text(kernel.name, 100);
  if (verdict.exercise) {
    for (Criterion& criterion : verdict.exercise->cases) cut_text(criterion.message);
  }
  return verdict;
}

void require_out_of_reach(sandbox::Paths secrets, sandbox::Mechanism mechanism, const sandbox::Paths& readable) {
  if (mechanism == sandbox::Mechanism::none) return;
  if (mechanism == sandbox::Mechanism::permissions) sandbox::require_closed(secrets, readable);
  secrets.push_back(plain_temporary_dir());  // It is open to all, but each scratch folder in it is closed.
  for (const std::filesystem::path& secret : secrets) {
    if (!sandbox::lies_within(secret, readable)) continue;
    throw UsageError(fmt::format("{} lies among the compiler's own files, where submitted code could read it; move it",
                                 secret.string()));
  }
}

}  // namespace memlings
