#pragma once
#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <vector>

namespace memlings {

/// A line of a source file. An empty `file` means that the line is not known.
struct SourceLine {
  std::string file;
  int line = 0;

  auto operator<=>(const SourceLine&) const = default;
};

/// A `SourceLine` in four bytes, for events and shadow memory.
enum class Place : std::uint32_t { unknown = 0 };

/// Numbers the source lines of one run, and tells the user's files from library headers.
class SourceMap {
 public:
  /// Files under `library_dirs` (the toolkit, the system's headers, `common/`) are not the user's.
  explicit SourceMap(std::vector<std::string> library_dirs = {});

  Place intern(const SourceLine& line);
  const SourceLine& operator[](Place place) const { return lines_.at(static_cast<std::size_t>(place)); }
  bool is_users(const std::string& file) const;
  bool is_users(Place place) const { return place != Place::unknown && is_users((*this)[place].file); }

 private:
  std::vector<std::string> library_dirs_;
  std::deque<SourceLine> lines_{SourceLine{}};
  std::map<SourceLine, Place> places_;
  mutable std::map<std::string, bool> users_files_;
};

}  // namespace memlings
