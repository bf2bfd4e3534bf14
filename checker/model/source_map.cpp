#include "model/source_map.hpp"

#include <algorithm>
#include <filesystem>

namespace memlings {
namespace {

std::string resolved(const std::string& path) {
  std::error_code failure;
  const auto canonical = std::filesystem::weakly_canonical(path, failure);
  return failure ? path : canonical.string();
}

}  // namespace

SourceMap::SourceMap(std::vector<std::string> library_dirs) : library_dirs_(std::move(library_dirs)) {
  for (std::string& dir : library_dirs_) {
    dir = resolved(dir);
    if (!dir.ends_with('/')) dir += '/';
  }
}

Place SourceMap::intern(const SourceLine& line) {
  if (line.file.empty() || lines_.size() > Place::largest_number) return Place::unknown;
  const auto [entry, is_new] = places_.try_emplace(line, static_cast<std::uint32_t>(lines_.size()));
  if (is_new) lines_.push_back(line);
  return entry->second;
}

bool SourceMap::is_users(const std::string& file) const {
  const auto [entry, is_new] = users_files_.try_emplace(file, false);
  if (is_new && !file.empty()) {
    const std::string path = resolved(file);
    const bool is_generated = path.find("tmpxft_") != std::string::npos || path.ends_with(".stub.c");
    entry->second = !is_generated && std::none_of(library_dirs_.begin(), library_dirs_.end(),
                                                  [&](const std::string& dir) { return path.starts_with(dir); });
  }
  return entry->second;
}

}  // namespace memlings
