#pragma once
#include <cstdint>
#include <string>

namespace memlings {

/// The card that CUDA programs get by default.
struct RealCard {
  std::string name;
  int compute_capability = 0;  ///< 90 for 9.0.
  std::string driver_version;  ///< "580.178.04 (CUDA 13.0)"
  std::string toolkit;         ///< "13.0"
  std::uint64_t free_bytes = 0;
};

/// Asks NVIDIA's driver. Throws `ToolError`, saying which, if there is no card, or it or its driver is too old.
RealCard find_card();

}  // namespace memlings
