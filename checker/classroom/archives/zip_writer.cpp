#include "classroom/archives/zip_writer.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <ctime>
#include <memory>

#include "classroom/archives/utf8_locale.hpp"
#include "support/errors.hpp"

namespace memlings::classroom {

std::string zip_bytes(const std::vector<ZipEntry>& entries) {
  const Utf8Locale locale;
  std::string bytes;
  const std::unique_ptr<archive, int (*)(archive*)> zip(::archive_write_new(), ::archive_write_free);
  const auto check = [&](la_ssize_t result) {
    if (result >= 0) return;
    const char* const cause = ::archive_error_string(zip.get());
    throw ToolError(std::string("cannot make the zip: ") + (cause != nullptr ? cause : "libarchive gave no reason"));
  };
  const auto append = [](archive*, void* target, const void* block, std::size_t size) {
    static_cast<std::string*>(target)->append(static_cast<const char*>(block), size);
    return static_cast<la_ssize_t>(size);
  };
  check(::archive_write_set_format_zip(zip.get()));
  check(::archive_write_set_bytes_in_last_block(zip.get(), 1));
  check(::archive_write_open(zip.get(), &bytes, nullptr, append, nullptr));
  for (const ZipEntry& entry : entries) {
    const std::unique_ptr<archive_entry, void (*)(archive_entry*)> header(::archive_entry_new(), ::archive_entry_free);
    ::archive_entry_set_pathname(header.get(), entry.name.c_str());
    ::archive_entry_set_mode(header.get(), AE_IFREG | (entry.is_executable ? 0755 : 0644));
    ::archive_entry_set_size(header.get(), static_cast<la_int64_t>(entry.bytes.size()));
    ::archive_entry_set_mtime(header.get(), std::time(nullptr), 0);
    check(::archive_write_header(zip.get(), header.get()));
    if (!entry.bytes.empty()) check(::archive_write_data(zip.get(), entry.bytes.data(), entry.bytes.size()));
  }
  check(::archive_write_close(zip.get()));
  return bytes;
}

}  // namespace memlings::classroom
