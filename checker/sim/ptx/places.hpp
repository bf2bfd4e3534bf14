#pragma once
#include <map>
#include <span>
#include <string>
#include <vector>

#include "model/source_map.hpp"
#include "sim/ptx/syntax.hpp"

namespace memlings::ptx {

/// The line that an instruction is reported under.
struct Attribution {
  Place place = Place::unknown;
  bool is_users = false;
  bool is_guess = true;       ///< The compiler gave no line, or only the function's opening one.
  bool is_tile_code = false;  ///< Written in a header that implements the tiles of cooperative groups.
  /// Part of a library's reduction, scan or the like, which computes with lanes and items that it then throws away.
  bool is_algorithm_code = false;
  bool is_narrow_atomic_code = false;  ///< Written in the header that makes narrow atomics from wider ones.
};

/// Element `n` is for the statements that follow `n` of the `locations`: the innermost line that is the user's.
std::vector<Attribution> attribute(std::span<const syntax::Location> locations, const std::map<u32, std::string>& files,
                                   SourceMap& sources);

}  // namespace memlings::ptx
