#include "cli/picture_step.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "cli/console.hpp"
#include "output/picture/documents.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

namespace memlings {
namespace {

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

}  // namespace

void PictureStep::add_options(CLI::App& command) {
  const auto add = [&](const std::string& flag, std::filesystem::path& file, const std::string& description) {
    command.add_option(flag, description)->type_name("FILE")->each([this, flag, &file](const std::string& name) {
      file = picture_file(flag, name);
      if (html_ == trace_) throw UsageError("--html and --trace need a file each");
    });
  };
  add("--html", html_, "write a page that shows the memory, step by step");
  add("--trace", trace_, "write the timeline in the Chrome trace format");
}

void PictureStep::write(const picture::RecordedRun& run, Verdict& verdict) const {
  VerdictSection written{.title = "pictures"};
  try {
    if (!html_.empty()) {
      write_file_atomically(html_, picture::report_page(run, verdict));
      written.lines.push_back("open in a browser: " + html_.string());
    }
    if (!trace_.empty()) {
      write_file_atomically(trace_, picture::chrome_trace(run));
      written.lines.push_back("open in Perfetto: " + trace_.string());
    }
    verdict.sections.push_back(std::move(written));
  } catch (const ToolError& error) {
    warn(error.what());  // A full disk must not cost the user the verdict.
  }
}

}  // namespace memlings
