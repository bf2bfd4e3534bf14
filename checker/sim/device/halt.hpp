#pragma once
#include <stdexcept>
#include <string>

#include "model/source_map.hpp"

namespace memlings {

/// Ends the simulation. The text is a clause for the user.
struct Halt : std::runtime_error {
  enum class Cause { unsupported, over_work, over_memory, unbuildable, crashed };

  Halt(Cause why, const std::string& text, Place where = Place::unknown)
      : std::runtime_error(text), cause(why), place(where) {}

  Cause cause;
  Place place;
  double budgets_needed = 0;  ///< By estimate, of a launch that is too large.
};

inline Halt unsupported(const std::string& feature, Place where = Place::unknown) {
  return {Halt::Cause::unsupported, "the simulator does not support " + feature, where};
}

}  // namespace memlings
