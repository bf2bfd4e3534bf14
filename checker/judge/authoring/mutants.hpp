#pragma once
#include <string>
#include <string_view>
#include <vector>

namespace memlings {

/// A solution with one small change of a kind that students make.
struct Mutant {
  std::string change;  ///< Unique within the file, and free of line numbers: "drop `cudaFree(a)`".
  int line = 0;
  std::string text;
};

/// Drops each call and guard, puts constants for sizes, swaps arguments, and makes each kernel serial.
std::vector<Mutant> mutants_of(std::string_view solution);

}  // namespace memlings
