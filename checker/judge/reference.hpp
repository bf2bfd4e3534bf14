#pragma once
#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "guest/driver/conventions.hpp"
#include "sim/execution/execution.hpp"

namespace memlings {

/// What the reference solution did in one case.
struct ReferenceCase {
  std::string name;
  std::vector<Output> outputs;
  std::vector<std::string> expected_rules;
  std::map<std::string, double> measures;
  std::uint64_t work = 0;
  std::uint64_t input_values_loaded = 0;
  bool result_depends_on_kernels = false;  ///< Tried only if a requirement asks.
  bool is_hidden = false;
};

using Reference = std::vector<ReferenceCase>;

/// A large case is there for its size alone. It runs after the others, and only once.
inline bool is_large(const ReferenceCase& reference) {
  return std::any_of(reference.outputs.begin(), reference.outputs.end(),
                     [](const Output& output) { return output.name == large_case_output; });
}

/// A measure that is missing is 0.
inline double measure_of(const std::map<std::string, double>& measures, const std::string& name) {
  const auto found = measures.find(name);
  return found == measures.end() ? 0 : found->second;
}

}  // namespace memlings
