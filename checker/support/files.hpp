#pragma once
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

#include "model/limits.hpp"

namespace memlings {

/// The bytes of a regular file. Throws `UsageError` with the cause if it is unreadable or over `max_bytes`.
std::string read_file(const std::filesystem::path& path, std::size_t max_bytes = limit::file_bytes);

/// Replaces `path` in one step, creating its folders, so that no reader sees half of it. Throws `ToolError`.
void write_file_atomically(const std::filesystem::path& path, std::string_view bytes);

/// The same, and waits for the disk, so that a power cut leaves the old bytes or the new. For what cannot be made
/// again.
void write_file_durably(const std::filesystem::path& path, std::string_view bytes);

/// `TMPDIR`, if it can be written and no shell can misread its path; else `/tmp`.
std::filesystem::path plain_temporary_dir();

/// Owns a file descriptor.
class FileDescriptor {
 public:
  explicit FileDescriptor(int descriptor = -1) : descriptor_(descriptor) {}
  FileDescriptor(FileDescriptor&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  FileDescriptor& operator=(FileDescriptor&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
  }
  ~FileDescriptor() { close(); }

  int get() const { return descriptor_; }
  bool is_open() const { return descriptor_ >= 0; }
  void close();

 private:
  int descriptor_;
};

/// Owns a fresh folder under `parent`, and removes it with all that it holds. If we are killed, the `Janitor` does.
class ScratchDir {
 public:
  explicit ScratchDir(const std::filesystem::path& parent = plain_temporary_dir());
  ScratchDir(const ScratchDir&) = delete;
  ScratchDir& operator=(const ScratchDir&) = delete;
  ~ScratchDir();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  FileDescriptor lock_;
};

}  // namespace memlings
