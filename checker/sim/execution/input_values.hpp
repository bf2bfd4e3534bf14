#pragma once
#include <unordered_set>

#include "sim/device/observer.hpp"

namespace memlings {

/// Finds out how many of the values that a driver declared as input are loaded by kernels.
class InputValues final : public Observer {
 public:
  void declare(std::span<const std::byte> elements, std::size_t element_size);

  std::uint64_t declared() const { return declared_; }
  std::uint64_t loaded() const { return loaded_; }

  bool watches_warps() const override { return loaded_ < declared_; }
  void on_kernel_access(const KernelAccess& event) override;

 private:
  /// The values not loaded yet, by size: 1, 2 and 4 bytes. A wider element counts as its words.
  std::array<std::unordered_set<std::uint32_t>, 3> awaited_;
  std::uint64_t declared_ = 0;
  std::uint64_t loaded_ = 0;
};

}  // namespace memlings
