/// @file
/// What one run did, in plain values. Times are simulated seconds.
#pragma once
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "output/picture/figures.hpp"

namespace memlings::picture {

/// A runtime call, or the host's accesses to one allocation at one line.
struct HostEntry {
  std::string_view name;
  Place place = Place::unknown;
  double start = 0;
  double end = 0;
  bool has_waited = false;
};

/// One `HostEntry`, a run of them that repeat earlier ones, or the program's end.
struct Step {
  enum class Kind : std::uint8_t { call, access, fold, end };

  Kind kind = Kind::call;
  HostEntry entry;
  std::string kernel;
  std::string_view error;
  bool is_students = true;
  std::uint64_t count = 1;
  std::set<Place> folded_places;
  std::set<Place> faults;                ///< The lines at which the device saw something amiss.
  std::optional<std::size_t> unordered;  ///< An operation that uses the same bytes, and that nothing has waited for.
  std::optional<std::size_t> scene;
  std::uint64_t peak_bytes = 0;
};

struct QueuedWork {
  std::string_view kind;  ///< "kernel", "upload", "download", "copy", "fill" or "other".
  std::string name;
  Place place = Place::unknown;
  std::uint32_t stream = 0;
  double start = 0;
  double end = 0;
  std::uint64_t bytes = 0;
  std::size_t step = 0;
  std::optional<std::size_t> unordered;  ///< As for a step.
};

/// The life of an allocation, in steps.
struct Block {
  std::string_view kind;
  std::string_view call;
  std::string name;  ///< Of the first variable that was seen to point to it.
  Place place = Place::unknown;
  std::uint64_t size = 0;
  std::size_t made = 0;
  std::size_t last_used = 0;
  std::optional<std::size_t> released;
  bool needs_release = true;
};

struct Recording {
  std::deque<HostEntry> host_entries;
  std::deque<QueuedWork> work;
  std::deque<Block> blocks;
  std::vector<Step> steps;
  std::vector<Scene> scenes;
  std::vector<WarpSample> warps;
  std::vector<PitchedUse> pitches;
  std::map<Place, SourceLine> lines;  ///< Of each place above, with the paths that the compiler recorded.
  std::uint64_t peak_bytes = 0;
};

}  // namespace memlings::picture
