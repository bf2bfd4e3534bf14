#pragma once
#include <string>
#include <string_view>
#include <vector>

#include "compile/snapshot.hpp"

namespace memlings {

struct SanitizerOutput {
  std::vector<Finding> findings;  ///< One for each rule and line.
  std::string trouble;            ///< If set: why the tool did not do its work, in its own words.
};

/// Reads compute-sanitizer's log. A finding points at the innermost line that lies in one of the user's `sources`.
SanitizerOutput read_sanitizer_log(std::string_view log, const Snapshot& sources);

/// Appends `finding` unless `findings` has its rule at its line, and returns the one that was there, or null.
Finding* add_unless_known(std::vector<Finding>& findings, const Finding& finding);

}  // namespace memlings
