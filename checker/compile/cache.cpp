#include "compile/cache.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <charconv>

#include "compile/cache_ledger.hpp"
#include "model/limits.hpp"
#include "support/environment.hpp"
#include "support/errors.hpp"
#include "support/record.hpp"
#include "support/temporary_paths.hpp"

namespace memlings {
namespace {

namespace fs = std::filesystem;

std::size_t hash_of(std::string_view bytes) {
  return std::hash<std::string_view>()(bytes);
}

std::string header_for(std::string_view body) {
  return fmt::format("memlings cache, format 1, checksum {:016x}\n", hash_of(body));
}

}  // namespace

std::string file_stamp(const fs::path& path) {
  struct stat status {};
  if (::stat(path.c_str(), &status) != 0) return "missing";
  std::string stamp = fmt::format("{} {}.{}", status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
  if (environment_value("MEMLINGS_FROZEN_FILES") == "1") return stamp;
  return fmt::format("{} {}.{} {}", stamp, status.st_ctim.tv_sec, status.st_ctim.tv_nsec, status.st_ino);
}

std::uint64_t chosen_cache_limit_bytes() {
  const std::string setting = environment_value("MEMLINGS_CACHE_MIB");
  const std::string_view chosen = setting;
  if (chosen.empty()) return limit::cache_bytes;
  std::uint32_t mebibytes = 0;
  const auto [end, failure] = std::from_chars(chosen.begin(), chosen.end(), mebibytes);
  if (failure != std::errc() || end != chosen.end()) {
    throw UsageError(fmt::format("MEMLINGS_CACHE_MIB must be a whole number of MiB, such as 200, not '{}'", chosen));
  }
  return std::uint64_t{mebibytes} << 20;
}

Cache::Cache(const fs::path& dir, std::uint64_t limit_bytes) : dir_(dir / "entries"), limit_bytes_(limit_bytes) {
  if (std::error_code missing; fs::exists(dir_, missing)) CacheLedger(dir_).make_room(0, limit_bytes_);
}

fs::path Cache::path_of(const std::string& key) const {
  return dir_ / entry_name(hash_of(key));
}

std::optional<CacheEntry> Cache::load(const std::string& key) const {
  const fs::path path = path_of(key);
  std::string bytes;
  try {
    bytes = read_file(path, limit_bytes_);
  } catch (const UsageError&) {
    return std::nullopt;
  }
  const std::string_view body = std::string_view(bytes).substr(bytes.find('\n') + 1);
  std::string stored_key;
  CacheEntry entry;
  if (!bytes.starts_with(header_for(body)) || !from_record(body, stored_key, entry.value, entry.dependencies) ||
      stored_key != key) {
    return std::nullopt;
  }
  for (const auto& [dependency, stamp] : entry.dependencies) {
    if (file_stamp(dependency) != stamp) return std::nullopt;
  }
  ::utimensat(AT_FDCWD, path.c_str(), nullptr, AT_SYMLINK_NOFOLLOW);  // Marks it as used.
  return entry;
}

void Cache::store(const std::string& key, const CacheEntry& entry) const {
  const std::string body = to_record(key, entry.value, entry.dependencies);
  if (body.size() > limit_bytes_ / 4) return;
  const std::string bytes = header_for(body) + body;
  const fs::path path = path_of(key);
  std::error_code ignored;
  fs::create_directories(dir_, ignored);
  CacheLedger ledger(dir_);
  if (!ledger.make_room(bytes.size(), limit_bytes_)) return;
  if (!fs::is_regular_file(path, ignored)) remove_tree(path);
  try {
    write_file_atomically(path, bytes);
  } catch (const ToolError&) {
    return;  // A full disk makes the next check slower, and no more.
  }
}

CacheLock Cache::lock(const std::string& key, const std::atomic<bool>* cancelled) const {
  std::error_code ignored;
  fs::create_directories(dir_, ignored);
  return lock_entry(dir_, hash_of(key), cancelled);
}

}  // namespace memlings
