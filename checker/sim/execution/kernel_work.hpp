#pragma once
#include <array>
#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "model/source_map.hpp"

namespace memlings {

/// How the launches of one kernel, in one run, spread their work. Work is counted in accesses to global memory.
struct KernelWork {
  using Extent = std::array<std::uint32_t, 3>;

  std::string symbol;
  std::string name;
  SourceLine launched_at;
  bool may_loop = false;
  bool reads_grid_size = false;

  std::uint64_t launches = 0;
  std::set<Extent> grids;
  std::array<bool, 3> has_used_last_blocks{};  ///< Along each axis: whether a block at the grid's end stored anything.
  std::uint64_t accesses = 0;
  std::uint64_t own_accesses = 0;              ///< Without those in which a warp's threads all use one address.
  std::uint64_t busiest_threads_accesses = 0;  ///< Of each launch's busiest thread, added up.
  std::uint64_t plain_accesses = 0;            ///< Loads and stores,
  std::uint64_t lone_accesses = 0;             ///< and those that one thread makes while the rest of its warp does not.

  std::uint64_t sampled_elements = 0;   ///< A sample of the elements that it stored,
  std::uint64_t repeated_elements = 0;  ///< and those to which another warp of the launch stored the same value again.
  SourceLine repeated_at;
};

}  // namespace memlings
