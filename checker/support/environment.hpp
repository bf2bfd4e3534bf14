#pragma once
#include <string>
#include <vector>

namespace memlings {

/// Empty if the variable is not set.
std::string environment_value(const char* name);

/// The entries of a variable such as `PATH`, or those of `fallback` if it is not set.
std::vector<std::string> environment_list(const char* name, const char* fallback = "");

}  // namespace memlings
