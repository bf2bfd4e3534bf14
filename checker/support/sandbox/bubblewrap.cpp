// Confines a command to namespaces of its own, in which only what it may reach exists.
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <set>

#include "support/errors.hpp"
#include "support/sandbox/confinement.hpp"

namespace memlings::sandbox {
namespace {

constexpr int filter_descriptor = 3;
constexpr int status_descriptor = 4;

/// Mounts each of `paths` where it really lies, and links it where it is only spelled. Each mount takes time.
void add_mounts(std::vector<std::string>& arguments, const Paths& paths) {
  std::set<std::filesystem::path> real_paths;
  std::set<std::pair<std::filesystem::path, std::filesystem::path>> links;
  for (const std::filesystem::path& path : paths) {
    std::error_code missing;
    const std::filesystem::path real = std::filesystem::canonical(path, missing);
    if (missing) continue;
    real_paths.insert(real);
    if (real != path.lexically_normal()) links.emplace(path.lexically_normal(), real);
  }
  std::vector<std::string> present;
  const auto is_new = [&](const std::filesystem::path& path) {
    const std::string dir = path / "";
    if (std::any_of(present.begin(), present.end(), [&](const auto& outer) { return dir.starts_with(outer); })) {
      return false;
    }
    present.push_back(dir);
    return true;
  };
  for (const std::filesystem::path& real : real_paths) {
    if (is_new(real)) arguments.insert(arguments.end(), {"--ro-bind", real, real});
  }
  for (const auto& [spelled, real] : links) {
    if (is_new(spelled)) arguments.insert(arguments.end(), {"--symlink", real, spelled});
  }
}

}  // namespace

void ConfinedCommand::use_bubblewrap(const Confinement& confinement) {
  Pipe filter_pipe;
  const std::size_t size = filter_.instructions().size() * sizeof(sock_filter);
  if (::write(filter_pipe.write_end.get(), filter_.instructions().data(), size) != static_cast<ssize_t>(size)) {
    throw ToolError("cannot pass the system call filter to bubblewrap");
  }
  rules_ = std::move(filter_pipe.read_end);
  status_.emplace();
  ::fcntl(status_->read_end.get(), F_SETFL, O_NONBLOCK);
  command_.inherited.push_back({rules_.get(), filter_descriptor});
  command_.inherited.push_back({status_->write_end.get(), status_descriptor});

  // As process 1 the program has the id that the filter lets it signal, and all that it starts ends with it.
  std::vector<std::string> arguments{"bwrap",
                                     "--unshare-pid",
                                     "--as-pid-1",
                                     "--unshare-net",
                                     "--unshare-ipc",
                                     "--unshare-uts",
                                     "--die-with-parent",
                                     "--cap-drop",
                                     "ALL"};
  arguments.insert(arguments.end(), {"--seccomp", std::to_string(filter_descriptor), "--json-status-fd",
                                     std::to_string(status_descriptor)});
  add_mounts(arguments, confinement.readable);
  const std::string scratch = command_.working_dir;
  arguments.insert(arguments.end(), {"--dev-bind", "/dev/null", "/dev/null", "--bind", scratch, scratch, "--chdir",
                                     scratch, "--remount-ro", "/", "--"});
  command_.arguments.insert(command_.arguments.begin(), arguments.begin(), arguments.end());
}

}  // namespace memlings::sandbox
