#pragma once
#include <array>
#include <cstdint>
#include <unordered_map>
#include <utility>
#include <vector>

#include "sim/ptx/machine.hpp"

namespace memlings {

/// Advances at each synchronisation of a launch.
using Tick = std::uint32_t;
/// Threads are numbered through the grid, each block padded to whole warps.
using Thread = std::uint32_t;

/// Sets of accesses, as threads hand them to each other. A set is a node of a graph, and holds what it reaches.
///
/// Vector clocks would cost a word for each thread at each handover. Here a handover costs a node, and a question walks
/// back no further than the access that it is about.
class OrderGraph {
 public:
  enum class Set : std::uint32_t { empty = 0 };

  /// The accesses of a warp's `lanes` before `tick`, of the whole warp before `warp_tick`, and of its block before
  /// `block_tick`. None of the other two is after `tick`.
  struct Past {
    Thread first_of_warp = 0;
    ptx::LaneMask lanes = 0;
    Tick tick = 0;
    Tick warp_tick = 0;
    Tick block_tick = 0;
  };

  explicit OrderGraph(std::uint32_t threads_per_block = ptx::warp_size) : threads_per_block_(threads_per_block) {}

  /// These three throw `Halt` past the limits on records and steps.
  Set set_of(const Past& past);
  Set join(Set a, Set b);
  bool holds(Set set, Thread thread, Tick tick);

 private:
  struct Node {
    Past past;  ///< A join has no lanes, and the latest tick of its parts.
    std::array<Set, 2> parts{};
    Set last_answer = Set::empty;  ///< A node that it reaches, and that a later question will likely want too.
    std::uint32_t walk = 0;        ///< The last that came here.
    Set next_of_block = Set::empty;
  };
  struct Joined {
    Set a = Set::empty, b = Set::empty, result = Set::empty;
  };
  struct FoundInBlock {
    std::uint32_t walk = 0;
    Set first = Set::empty;
  };

  Node& node(Set set) { return nodes_[static_cast<std::uint32_t>(set)]; }
  Set add(const Node& added);
  bool covers(const Past& past, Thread thread, Tick tick) const;
  void reach(Set set);
  void count_step();

  std::uint32_t threads_per_block_;
  std::vector<Node> nodes_ = std::vector<Node>(1);
  std::array<Joined, 64> recent_joins_{};  ///< The lanes of a warp mostly make the same ones.

  // The walk from one set, latest first. The next question about that set goes on from where it stopped.
  Set start_ = Set::empty;
  std::uint32_t walk_ = 0;
  std::vector<std::pair<Tick, Set>> frontier_;
  std::unordered_map<std::uint32_t, FoundInBlock> found_;
  std::uint64_t steps_ = 0;
};

}  // namespace memlings
