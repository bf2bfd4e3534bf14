#pragma once
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "classroom/archives/utf8_locale.hpp"

struct archive;

namespace memlings::classroom {

/// The message is a clause about the archive or its entry: "it is damaged (...)".
struct Unreadable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct ArchiveEntry {
  enum class Type { file, folder, other };

  std::string name;  ///< The archive's bytes, in any encoding.
  Type type = Type::file;
  std::uint64_t stated_size = 0;
  std::int64_t modified = 0;
};

/// Reads zip, tar, 7z and rar, told apart by their contents. All members throw `Unreadable`.
class ArchiveReader {
 public:
  explicit ArchiveReader(const std::filesystem::path& file);

  std::optional<ArchiveEntry> next();
  /// The next bytes of the current entry; none at its end. It stops past `most_bytes`, whatever size was stated.
  std::string read(std::size_t most_bytes);
  /// Whether passing over an entry is free; in other formats that unpacks it.
  bool is_zip() const;
  /// Of a compressed tar, with its headers.
  std::uint64_t stream_bytes() const;

 private:
  void choose_formats(std::string_view first_bytes);
  [[noreturn]] void fail() const;

  Utf8Locale locale_;
  std::shared_ptr<archive> archive_;
  bool is_recognised_ = false;
};

}  // namespace memlings::classroom
