#pragma once
#include <compare>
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

/// A `SourceLine` and a column in four bytes, for events and shadow memory. Places on one line compare equal, so the
/// column only comes along to the finding, and keeps no two mistakes apart.
class Place {
 public:
  static const Place unknown;
  static constexpr int number_bits = 22;
  static constexpr std::uint32_t largest_number = (1U << number_bits) - 1;

  constexpr Place() = default;
  constexpr explicit Place(std::uint32_t number) : bits_(number) {}

  /// That of its line in the `SourceMap`.
  constexpr std::uint32_t number() const { return bits_ & largest_number; }
  /// 0 if it is not known.
  constexpr int column() const { return static_cast<int>(bits_ >> number_bits); }
  /// A column too large to hold counts as not known.
  constexpr Place at_column(std::uint64_t column) const {
    const bool fits = number() != 0 && column < 1U << (32 - number_bits);
    return Place(number() | (fits ? static_cast<std::uint32_t>(column) << number_bits : 0));
  }

  friend constexpr bool operator==(Place a, Place b) { return a.number() == b.number(); }
  friend constexpr std::weak_ordering operator<=>(Place a, Place b) { return a.number() <=> b.number(); }

 private:
  std::uint32_t bits_ = 0;
};

inline constexpr Place Place::unknown{};

/// Numbers the source lines of one run, and tells the user's files from library headers.
class SourceMap {
 public:
  /// Files under `library_dirs` (the toolkit, the system's headers, `common/`) are not the user's.
  explicit SourceMap(std::vector<std::string> library_dirs = {});

  Place intern(const SourceLine& line);
  const SourceLine& operator[](Place place) const { return lines_.at(place.number()); }
  bool is_users(const std::string& file) const;
  bool is_users(Place place) const { return place != Place::unknown && is_users((*this)[place].file); }

 private:
  std::vector<std::string> library_dirs_;
  std::deque<SourceLine> lines_{SourceLine{}};
  std::map<SourceLine, Place> places_;
  mutable std::map<std::string, bool> users_files_;
};

}  // namespace memlings
