#include "compile/dependencies.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <set>

#include "support/environment.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace memlings {
namespace {

namespace fs = std::filesystem;
using Names = std::set<std::string>;

/// The headers in a rule for make, without the copies in the scratch folder.
Names headers_in(std::string_view rule, const Snapshot& sources) {
  Names headers;
  std::string path;
  for (std::size_t i = 0; i <= rule.size(); ++i) {
    const std::string_view pair = rule.substr(i, 2);
    if (pair == "\\ " || pair == "\\#" || pair == "$$") {
      path += rule[++i];
    } else if (i < rule.size() && !contains(" \t\n\\", pair.substr(0, 1))) {
      path += rule[i];
    } else {
      if (path.starts_with('/') && find_copy(sources, path) == nullptr) headers.insert(path);
      path.clear();
    }
  }
  return headers;
}

/// Each ends in a slash.
Names searched_dirs(const std::vector<std::string>& flags) {
  Names dirs;
  for (const std::string& flag : flags) {
    for (const std::string_view option : {"-I", "-iquote"}) {
      if (flag.starts_with(option)) dirs.insert(fs::path(flag.substr(option.size())) / "");
    }
  }
  for (const char* variable : {"CPATH", "CPLUS_INCLUDE_PATH", "C_INCLUDE_PATH"}) {
    for (const std::string& dir : environment_list(variable)) {
      if (dir.starts_with('/')) dirs.insert(fs::path(dir) / "");
    }
  }
  return dirs;
}

/// What `__has_include` asks for is in no rule, whether it is found or not.
void add_names_asked_for(std::string_view text, Names& names) {
  for (const std::string_view line : lines_of(text)) {
    for (std::size_t at = line.find("__has_include"); at != not_found; at = line.find("__has_include", at + 1)) {
      const std::size_t start = line.find_first_of("\"<", at);
      const std::size_t end = start == not_found ? not_found : line.find_first_of("\">", start + 1);
      if (end != not_found) names.emplace(line.substr(start + 1, end - start - 1));
    }
  }
}

/// A compiler gives a system header's path as it is spelled or as it really lies, and nvcc spells its own folder in
/// yet another way, so every tail of the path may be the name that was included.
void add_possible_names(std::string_view header, Names& names) {
  for (std::size_t slash = header.find('/'); slash != not_found; slash = header.find('/', slash + 1)) {
    if (!contains(header.substr(slash), "/../")) names.emplace(header.substr(slash + 1));
  }
}

/// Adds the file `name` in `dir`, or else the first folder on the way that is missing, which stands for all below it.
void add_place(const std::string& dir, std::string_view name, Names& places) {
  for (std::size_t slash = name.find('/');; slash = name.find('/', slash + 1)) {
    const std::string place = dir + std::string(name.substr(0, slash));
    struct stat status {};
    if (places.contains(place)) return;
    if (::stat(place.c_str(), &status) != 0 || !S_ISDIR(status.st_mode)) return void(places.insert(place));
    if (slash == not_found) return;
  }
}

/// A file's times are coarse, so a change just before the start cannot be told from one just after.
bool has_changed_since(const std::string& path, std::chrono::system_clock::time_point start) {
  using namespace std::chrono;
  struct stat status {};
  if (::stat(path.c_str(), &status) != 0) return false;
  const system_clock::time_point changed_at{seconds(status.st_ctim.tv_sec) + nanoseconds(status.st_ctim.tv_nsec)};
  const milliseconds tick{status.st_ctim.tv_nsec == 0 ? 2000 : 10};
  // A time far ahead says only that a clock is wrong.
  return changed_at >= start - tick && changed_at <= system_clock::now() + minutes(1);
}

bool lies_in_any(const std::string& path, const auto& dirs) {
  return std::any_of(dirs.begin(), dirs.end(), [&](const std::string& dir) { return path.starts_with(dir); });
}

}  // namespace

FileStamps stamp_dependencies(const HeaderUse& use, const Snapshot& sources) {
  const Names headers = headers_in(use.rule, sources);
  Names dirs = searched_dirs(use.flags);
  std::erase_if(dirs, [&](const std::string& dir) { return lies_in_any(dir, use.system_dirs); });

  Names names;
  Names includers_dirs;
  for (const SourceCopy& source : sources) add_names_asked_for(source.text, names);
  for (const std::string& header : headers) {
    add_possible_names(header, names);
    if (!lies_in_any(header, dirs) || lies_in_any(header, use.system_dirs)) continue;
    includers_dirs.insert(fs::path(header).parent_path() / "");
    try {
      add_names_asked_for(read_file(header), names);
    } catch (const UsageError&) {
      continue;  // It has just been removed, which its stamp says below.
    }
  }
  dirs.merge(includers_dirs);

  Names paths = headers;
  for (const std::string& dir : dirs) {
    for (const std::string& name : names) add_place(dir, name, paths);
  }
  FileStamps stamps;
  for (const std::string& path : paths) {
    const std::string stamp = file_stamp(path);
    const bool has_vanished = stamp == "missing" && headers.contains(path);
    stamps[path] = has_vanished || has_changed_since(path, use.started_at) ? "changed while it was compiled" : stamp;
  }
  return stamps;
}

}  // namespace memlings
