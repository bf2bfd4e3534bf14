#include "cli/watch/watch_report.hpp"

#include <cstdlib>
#include <thread>

#include "cli/interruption.hpp"
#include "output/picture/documents.hpp"
#include "support/child_process.hpp"
#include "support/errors.hpp"

namespace memlings {
namespace {

/// Without a desktop, `xdg-open` would start a text browser in the terminal that the watch loop is using.
void ask_desktop_to_open(const std::filesystem::path& page) {
  const bool is_wsl = std::getenv("WSL_DISTRO_NAME") != nullptr;
  if (!is_wsl && std::getenv("DISPLAY") == nullptr && std::getenv("WAYLAND_DISPLAY") == nullptr) return;
  try {
    // The browser must outlive our child's process group, which gets a moment for `setsid` to leave it.
    // Windows takes no Linux path, but finds a name in the current folder.
    const ChildProcess opener({.arguments = {"setsid", "--fork", is_wsl ? "explorer.exe" : "xdg-open",
                                             (is_wsl ? page.filename() : page).string()},
                               .working_dir = page.parent_path()});
    std::this_thread::sleep_for(std::chrono::milliseconds(300));
  } catch (const ToolError&) {
    return;  // The notice names the file all the same.
  }
}

}  // namespace

std::string show_report(const Session& session, const Answer& answer) {
  try {
    const Verdict verdict = session.check(answer, default_seed, interrupted()).verdict;
    const CheckRequest request{.file = answer.file, .supervision = {.cancelled = &interrupted()}};
    const picture::RecordedRun run = picture::record_case(session.installation, *answer.exercise, request, verdict);
    if (interrupted()) return {};
    const std::filesystem::path page = session.workspace.state_dir() / "report.html";
    write_file_atomically(page, picture::report_page(run, verdict));
    ask_desktop_to_open(page);
    return "To see the memory, open " + session.shown_path(page) + " in a browser.";
  } catch (const std::runtime_error& error) {
    return error.what();
  }
}

}  // namespace memlings
