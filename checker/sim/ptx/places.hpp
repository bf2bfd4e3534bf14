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
};

/// Element `n` is for the statements that follow `n` of the `locations`: the innermost line that is the user's.
std::vector<Attribution> attribute(std::span<const syntax::Location> locations, const std::map<u32, std::string>& files,
                                   SourceMap& sources);

}  // namespace memlings::ptx
