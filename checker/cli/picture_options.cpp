#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <memory>

#include "cli/command_syntax.hpp"
#include "cli/console.hpp"
#include "cli/interruption.hpp"
#include "output/picture/documents.hpp"
#include "output/picture/recorder.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

namespace memlings {
namespace {

struct PictureOptions {
  std::filesystem::path html;
  std::filesystem::path trace;
  picture::RecordedRun run;

  bool asks_for_nothing() const { return html.empty() && trace.empty(); }
};

/// Refuses a bad name before the run, and above all a source file: `--html a.cu b.cu` is an easy slip.
std::filesystem::path picture_file(const std::string& flag, const std::string& name) {
  namespace fs = std::filesystem;
  constexpr std::array source_extensions{".cu", ".CU", ".cuh", ".c", ".cc", ".cpp", ".cxx", ".h", ".hpp"};
  std::error_code unreadable;
  fs::path file = fs::weakly_canonical(fs::absolute(name), unreadable);
  if (!file.has_filename() || (fs::exists(file, unreadable) && !fs::is_regular_file(file, unreadable))) {
    throw UsageError(fmt::format("{} needs the name of a file to write, and `{}` is not one", flag, name));
  }
  if (std::count(source_extensions.begin(), source_extensions.end(), file.extension().string()) != 0) {
    throw UsageError(fmt::format("{} names the file to write, and `{}` is a source file's name", flag, name));
  }
  fs::path folder = file.parent_path();
  while (!fs::exists(folder, unreadable) && folder.has_relative_path()) folder = folder.parent_path();
  if (!fs::is_directory(folder, unreadable) || ::access(folder.c_str(), W_OK | X_OK) != 0) {
    throw UsageError(fmt::format("cannot write {}: {} is not a folder that you may write to", name, folder.string()));
  }
  return file;
}

void write_pictures(PictureOptions& options, const Judged& judged, Verdict& verdict) {
  if (options.asks_for_nothing() || interrupted()) return;
  if (judged.is_one_of_many) throw UsageError("--html and --trace show one exercise; give its name");
  if (judged.program != nullptr) {
    picture::describe_program(options.run, judged.installation, *judged.program);
  } else {
    const CheckRequest request{.file = judged.file, .seed = judged.seed, .supervision = {.cancelled = &interrupted()}};
    options.run = picture::replay_case(judged.installation, *judged.exercise, request, verdict);
  }
  VerdictSection written{.title = "pictures"};
  if (!options.html.empty()) {
    write_file_atomically(options.html, picture::report_page(options.run, verdict));
    written.lines.push_back("open in a browser: " + options.html.string());
  }
  if (!options.trace.empty()) {
    write_file_atomically(options.trace, picture::chrome_trace(options.run));
    written.lines.push_back("open in Perfetto: " + options.trace.string());
  }
  verdict.sections.push_back(std::move(written));
}

}  // namespace

void add_picture_options(Commands& commands) {
  const auto options = std::make_shared<PictureOptions>();
  const auto take_as = [options](const std::string& flag, std::filesystem::path PictureOptions::*file) {
    return [=](const std::string& name) {
      (*options).*file = picture_file(flag, name);
      if (options->html == options->trace) throw UsageError("--html and --trace need a file each");
    };
  };
  for (const char* name : {"run", "check"}) {
    CommandSyntax& command = commands.existing(name);
    command.value("--html", "FILE", "write a page that shows the memory, step by step",
                  take_as("--html", &PictureOptions::html));
    command.value("--trace", "FILE", "write the timeline in the Chrome trace format",
                  take_as("--trace", &PictureOptions::trace));
  }
  commands.common().before_run.emplace_back([options](RunRequest& request) {
    if (!options->asks_for_nothing()) request.supervision.observer = picture::record_into(options->run.recording);
  });
  commands.common().after_verdict.emplace_back([options](const Judged& judged, Verdict& verdict) {
    // A full disk must not cost the user the verdict.
    try {
      write_pictures(*options, judged, verdict);
    } catch (const ToolError& error) {
      warn(error.what());
    }
  });
}

}  // namespace memlings
