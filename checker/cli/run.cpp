#include <fmt/core.h>

#include <cstdlib>

#include "cli/command_syntax.hpp"
#include "cli/configuration.hpp"
#include "cli/console.hpp"
#include "cli/interruption.hpp"
#include "cli/source_quotes.hpp"
#include "output/json/json.hpp"
#include "support/errors.hpp"

namespace memlings {
namespace {

double budget_from(const std::string& text) {
  constexpr double most = 1e6;
  char* end = nullptr;
  const double factor = std::strtod(text.c_str(), &end);
  if (*end != '\0' || !(factor > 0 && factor <= most)) {
    throw UsageError(fmt::format("--budget needs a factor above 0 and up to {:.0f}, such as 10, not `{}`", most, text));
  }
  return factor;
}

int run_command(const CommonOptions& common, RunRequest request) {
  StatusLine status;
  request.arguments = common.program_arguments;
  request.supervision.cancelled = &interrupted();
  request.supervision.on_progress = [&](double share_of_budget, std::string_view kernel) {
    // Outside a kernel the program may be waiting for a line that the user is typing.
    if (kernel.empty()) return status.clear();
    status.show(
        {{fmt::format("simulating {}: {:.0f}% of the work budget used; Ctrl-C stops", kernel, share_of_budget * 100),
          Ink::faint}});
  };
  if (!common.as_json) {
    request.supervision.on_output = [&](std::string_view bytes) { status.print_above(Channel::output, bytes); };
    request.supervision.on_error_output = [&](std::string_view bytes) { status.print_above(Channel::error, bytes); };
  }
  const Installation installation = locate_installation();
  for (const auto& step : common.before_run) step(request);
  Verdict verdict = run_program(installation, request);
  if (interrupted() && verdict.reason.empty()) verdict.reason = "the run was stopped";
  status.clear();
  for (const auto& step : common.after_verdict) step({.installation = installation, .program = &request}, verdict);

  const bool has_news = verdict.status != Status::passed || !verdict.findings.empty() || !verdict.sections.empty();
  if (common.as_json) {
    print(Channel::output, verdict_json(verdict));
  } else if (has_news || is_terminal(Channel::error)) {
    status.start_fresh_line();
    Page page = page_for(Channel::error);
    write_run(page, verdict, quote_from_files());
    print(Channel::error, page);
  }
  return exit_status_of(verdict.status);
}

}  // namespace

void add_run_command(Commands& commands) {
  const auto request = std::make_shared<RunRequest>();
  CommandSyntax& command =
      commands.add_with("run", "run any CUDA program, and name its memory mistakes", run_command, request);
  command.values("FILE", "FILE", "its source files; its arguments follow a --", append_to(request->files),
                 CommandSyntax::required);
  command.values("-I", "DIR", "look for headers here too", append_to(request->include_dirs));
  command.values("-D", "X[=Y]", "define a macro", append_to(request->defines));
  command.flag("-G", request->device_debug, "keep the mistakes that the optimiser would erase");
  command.value("--profile", "linux|windows", "the system to simulate", store(request->card.profile));
  command.value("--budget", "N", "allow N times the work, time and output",
                [request](const std::string& text) { request->budget = budget_from(text); });
  command.value("--default-stream", "legacy|per-thread", "as for nvcc",
                [request](const std::string& text) { request->per_thread_default_stream = text == "per-thread"; });
  command.value("--fmad", "true|false", "as for nvcc",
                [request](const std::string& text) { request->fused_multiply_add = text == "true"; });
  command.flag("--use_fast_math", request->fast_math, "as for nvcc");
  commands.add_json_flag(command);
}

}  // namespace memlings
