#include "support/sandbox/usage.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <cstring>
#include <ctime>

#include "support/files.hpp"

namespace memlings::sandbox {
namespace {

/// The status of a thread that still has the memory: the first may have ended before the others.
std::string status_text(pid_t process) {
  std::error_code gone;
  namespace fs = std::filesystem;
  for (fs::directory_iterator task(fmt::format("/proc/{}/task", process), gone); !gone && task != end(task);
       task.increment(gone)) {
    const FileDescriptor file(::open((task->path() / "status").c_str(), O_RDONLY | O_CLOEXEC));
    std::array<char, 8192> text{};
    if (::read(file.get(), text.data(), text.size() - 1) > 0 && std::strstr(text.data(), "\nVmRSS:") != nullptr) {
      return text.data();
    }
  }
  return {};
}

}  // namespace

Usage usage_of(pid_t process) {
  const std::string status = status_text(process);
  const auto number_after = [&](std::string_view label) -> std::uint64_t {
    const std::size_t start = status.find(label);
    return start == std::string::npos ? 0 : std::strtoull(status.c_str() + start + label.size(), nullptr, 10);
  };
  Usage usage{.memory_bytes = (number_after("\nVmRSS:") + number_after("\nVmSwap:") + number_after("\nVmPTE:")) << 10,
              .threads = number_after("\nThreads:")};
  clockid_t clock{};
  timespec used{};
  if (::clock_getcpuclockid(process, &clock) == 0 && ::clock_gettime(clock, &used) == 0) {
    usage.cpu_seconds = static_cast<double>(used.tv_sec) + static_cast<double>(used.tv_nsec) * 1e-9;
  }
  return usage;
}

}  // namespace memlings::sandbox
