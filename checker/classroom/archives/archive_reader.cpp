#include "classroom/archives/archive_reader.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>

#include "support/files.hpp"
#include "support/text.hpp"

namespace memlings::classroom {
namespace {

constexpr std::size_t block_bytes = std::size_t{64} << 10;

struct Compression {
  std::string_view first_bytes;
  int filter;
};

constexpr std::array compressions{
    Compression{"\x1F\x8B", ARCHIVE_FILTER_GZIP}, Compression{"BZh", ARCHIVE_FILTER_BZIP2},
    Compression{"\xFD\x37zXZ", ARCHIVE_FILTER_XZ}, Compression{"\x28\xB5\x2F\xFD", ARCHIVE_FILTER_ZSTD}};

}  // namespace

ArchiveReader::ArchiveReader(const std::filesystem::path& file) {
  std::array<char, 8> start{};
  const FileDescriptor opened(::open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  const ssize_t count = opened.is_open() ? ::read(opened.get(), start.data(), start.size()) : -1;
  if (count < 0) throw Unreadable(std::strerror(errno));
  choose_formats({start.data(), static_cast<std::size_t>(count)});
  if (::archive_read_open_filename(archive_.get(), file.c_str(), block_bytes) != ARCHIVE_OK) fail();
}

void ArchiveReader::choose_formats(std::string_view first_bytes) {
  if (first_bytes.empty()) throw Unreadable("it is empty");
  archive_ = {::archive_read_new(), ::archive_read_free};
  ::archive_read_support_format_tar(archive_.get());
  // One layer only: left to itself, libarchive unpacks layer within layer, which multiplies a bomb.
  for (const Compression& compression : compressions) {
    if (!first_bytes.starts_with(compression.first_bytes)) continue;
    if (::archive_read_append_filter(archive_.get(), compression.filter) != ARCHIVE_OK) fail();
    return;
  }
  // By its table of contents, so that a zip that was cut short is noticed.
  ::archive_read_support_format_zip_seekable(archive_.get());
  ::archive_read_set_format_option(archive_.get(), "zip", "mac-ext", nullptr);
  ::archive_read_support_format_7zip(archive_.get());
  ::archive_read_support_format_rar(archive_.get());
  ::archive_read_support_format_rar5(archive_.get());
}

void ArchiveReader::fail() const {
  const char* const cause = ::archive_error_string(archive_.get());
  // Asked before a format is recognised, libarchive 3.6 crashes.
  const bool is_encrypted = is_recognised_ && ::archive_read_has_encrypted_entries(archive_.get()) > 0;
  if (is_encrypted) throw Unreadable("it needs a password");
  throw Unreadable(fmt::format("it is damaged, cut short or no archive ({})", trimmed(cause != nullptr ? cause : "")));
}

std::optional<ArchiveEntry> ArchiveReader::next() {
  is_recognised_ = true;
  archive_entry* header = nullptr;
  const int result = ::archive_read_next_header(archive_.get(), &header);
  if (result == ARCHIVE_EOF) return std::nullopt;
  if (result != ARCHIVE_OK && result != ARCHIVE_WARN) fail();
  const char* const name = ::archive_entry_pathname(header);
  const auto type = ::archive_entry_filetype(header);
  const bool is_file = type == AE_IFREG && ::archive_entry_hardlink(header) == nullptr;
  const auto other_type = type == AE_IFDIR ? ArchiveEntry::Type::folder : ArchiveEntry::Type::other;
  return ArchiveEntry{.name = name != nullptr ? name : "",
                      .type = is_file ? ArchiveEntry::Type::file : other_type,
                      .stated_size = static_cast<std::uint64_t>(::archive_entry_size(header)),
                      .modified = ::archive_entry_mtime(header)};
}

std::string ArchiveReader::read(std::size_t most_bytes) {
  std::string bytes;
  std::array<char, block_bytes> block;
  while (bytes.size() <= most_bytes) {
    const la_ssize_t count = ::archive_read_data(archive_.get(), block.data(), block.size());
    if (count < 0) fail();
    if (count == 0) break;
    bytes.append(block.data(), static_cast<std::size_t>(count));
  }
  return bytes;
}

bool ArchiveReader::is_zip() const {
  return (::archive_format(archive_.get()) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_ZIP;
}

std::uint64_t ArchiveReader::stream_bytes() const {
  const bool is_compressed = ::archive_filter_code(archive_.get(), 0) != ARCHIVE_FILTER_NONE;
  return is_compressed ? static_cast<std::uint64_t>(::archive_filter_bytes(archive_.get(), 0)) : 0;
}

}  // namespace memlings::classroom
