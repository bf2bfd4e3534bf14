#include "support/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "support/environment.hpp"
#include "support/errors.hpp"
#include "support/janitor.hpp"
#include "support/temporary_paths.hpp"
#include "support/text.hpp"
#include "support/wording.hpp"

namespace memlings {
namespace {

namespace fs = std::filesystem;

enum class Flush { later, now };

bool fill(const FileDescriptor& file, std::string_view bytes, Flush flush) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(file.get(), bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) bytes.remove_prefix(static_cast<std::size_t>(count));
  }
  if (flush == Flush::now && ::fsync(file.get()) != 0 && errno != EINVAL) return false;
  // A network file system tells of a full disk only when a descriptor is closed.
  const int copy = ::fcntl(file.get(), F_DUPFD_CLOEXEC, 0);
  return copy >= 0 && ::close(copy) == 0;
}

/// Where the file system allows it, the draft gets its name only when it is whole. False leaves the cause in `errno`.
bool write_draft(const fs::path& draft, std::string_view bytes, Flush flush) {
  const FileDescriptor unnamed(::open(draft.parent_path().c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666));
  if (unnamed.is_open()) {
    if (!fill(unnamed, bytes, flush)) return false;
    const std::string handle = fmt::format("/proc/self/fd/{}", unnamed.get());
    if (::linkat(AT_FDCWD, handle.c_str(), AT_FDCWD, draft.c_str(), AT_SYMLINK_FOLLOW) == 0) return true;
  }
  const FileDescriptor named(::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  return named.is_open() && fill(named, bytes, flush);
}

void replace_file(const fs::path& path, std::string_view bytes, Flush flush) {
  const auto refusal = [&](std::string_view cause) {
    return ToolError(fmt::format("cannot write {}: {}", path.string(), cause));
  };
  std::error_code failure;
  if (fs::is_other(path, failure)) throw refusal("it is not a regular file");  // Root could replace /dev/null.
  const fs::path folder = path.has_parent_path() ? path.parent_path() : ".";
  fs::create_directories(folder, failure);
  if (failure) throw refusal(failure.message());

  const fs::path draft = folder / fmt::format(".{}.draft", fresh_temporary_name());
  entrust_path(draft);
  const bool is_replaced = write_draft(draft, bytes, flush) && ::rename(draft.c_str(), path.c_str()) == 0;
  const int cause = errno;
  if (!is_replaced) ::unlink(draft.c_str());
  take_back_path(draft);
  if (!is_replaced) throw refusal(std::strerror(cause));
}

}  // namespace

std::string read_file(const std::filesystem::path& path, std::size_t max_bytes) {
  const auto refusal = [&](std::string_view cause) {
    return UsageError(fmt::format("cannot read {}: {}", path.string(), cause));
  };
  // Without O_NONBLOCK, opening a named pipe would wait for its writer.
  const FileDescriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status {};
  if (!file.is_open() || ::fstat(file.get(), &status) != 0) throw refusal(std::strerror(errno));
  if (!S_ISREG(status.st_mode)) throw refusal(S_ISDIR(status.st_mode) ? "it is a folder" : "it is not a regular file");
  const auto size = static_cast<std::size_t>(status.st_size);
  if (size > max_bytes) {
    throw refusal("it is larger than the limit of " + size_text(max_bytes));
  }
  std::string bytes(size, '\0');
  std::size_t filled = 0;
  while (filled < size) {
    const ssize_t count = ::read(file.get(), bytes.data() + filled, size - filled);
    if (count == 0) break;
    if (count < 0 && errno != EINTR) throw refusal(std::strerror(errno));
    if (count > 0) filled += static_cast<std::size_t>(count);
  }
  bytes.resize(filled);
  return bytes;
}

void write_file_atomically(const fs::path& path, std::string_view bytes) {
  replace_file(path, bytes, Flush::later);
}

void write_file_durably(const fs::path& path, std::string_view bytes) {
  replace_file(path, bytes, Flush::now);
}

fs::path plain_temporary_dir() {
  const std::string chosen = environment_value("TMPDIR");
  const bool is_usable = chosen.starts_with('/') && ::access(chosen.c_str(), W_OK) == 0 && shell_word(chosen) == chosen;
  return is_usable ? chosen : "/tmp";
}

void FileDescriptor::close() {
  if (is_open()) ::close(std::exchange(descriptor_, -1));
}

ScratchDir::ScratchDir(const fs::path& parent) {
  std::error_code ignored;
  fs::create_directories(parent, ignored);
  // Until it is claimed, another checker may take it for an abandoned one.
  for (int tries = 0; !lock_.is_open(); ++tries) {
    path_ = parent / fresh_temporary_name();
    entrust_path(path_);
    if (tries == 10 || ::mkdir(path_.c_str(), S_IRWXU) != 0) {
      const std::string cause = std::strerror(errno);
      take_back_path(path_);
      throw ToolError(fmt::format("cannot make a folder in {}: {}", parent.string(), cause));
    }
    lock_ = lock_folder(path_);
  }
}

ScratchDir::~ScratchDir() {
  if (remove_tree(path_)) take_back_path(path_);
}

}  // namespace memlings
