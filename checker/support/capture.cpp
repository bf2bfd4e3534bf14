#include "support/capture.hpp"

#include <poll.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "support/stopwatch.hpp"

namespace memlings {
namespace {

/// Appends what arrives within a moment, and returns whether anything did. Closes `source` at its end.
bool read_some(FileDescriptor& source, std::string& output) {
  // Once the pipe is closed, this is only a short pause while the child exits.
  const timespec patience{.tv_sec = 0, .tv_nsec = source.is_open() ? 20'000'000 : 200'000};
  pollfd readable{.fd = source.get(), .events = POLLIN};
  if (::ppoll(&readable, 1, &patience, nullptr) <= 0) return false;
  std::array<char, 16384> buffer;
  const ssize_t count = ::read(source.get(), buffer.data(), buffer.size());
  if (count > 0) output.append(buffer.data(), static_cast<std::size_t>(count));
  if (count == 0 || (count < 0 && errno != EINTR)) source.close();
  return count > 0;
}

/// The margin is more than a compiler writes between two looks, after which it may remove its files and hide the cause.
bool is_all_but_full(const std::filesystem::path& folder) {
  constexpr std::uint64_t least_bytes = std::uint64_t{4} << 20;
  constexpr std::uint64_t least_files = 32;
  struct statvfs disk {};
  if (folder.empty() || ::statvfs(folder.c_str(), &disk) != 0) return false;
  // Some file systems count neither, and root may use the blocks that others may not.
  const std::uint64_t free_blocks = ::geteuid() == 0 ? disk.f_bfree : disk.f_bavail;
  return (disk.f_blocks > 0 && free_blocks * disk.f_frsize < least_bytes) ||
         (disk.f_files > 0 && disk.f_favail < least_files);
}

}  // namespace

Capture capture(Command command, const CaptureLimits& limits) {
  Pipe pipe;
  command.standard_output = command.standard_error = pipe.write_end.get();
  const ChildProcess child(command);
  pipe.write_end.close();

  Capture result;
  const Stopwatch stopwatch;
  while (result.ending == Capture::Ending::finished) {
    // Asked before the read, so that nothing that it wrote is left in the pipe.
    const bool had_ended = child.try_wait().has_value();
    if (is_all_but_full(limits.needs_room_in)) result.ending = Capture::Ending::disk_full;
    if (had_ended && !pipe.read_end.is_open()) break;
    if (!read_some(pipe.read_end, result.output) && had_ended) break;
    if (stopwatch.seconds() > limits.seconds) result.ending = Capture::Ending::over_time;
    if (result.output.size() > limits.output_bytes) result.ending = Capture::Ending::over_output;
    if (limits.cancelled != nullptr && *limits.cancelled) result.ending = Capture::Ending::cancelled;
  }
  child.kill();
  result.status = child.wait();
  if (result.output.size() > limits.output_bytes) result.output.resize(limits.output_bytes);
  return result;
}

}  // namespace memlings
