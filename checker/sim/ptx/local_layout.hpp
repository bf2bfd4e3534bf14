#pragma once
#include <optional>
#include <vector>

#include "sim/ptx/types.hpp"

namespace memlings::ptx {

namespace syntax {
struct Function;
struct Statement;
}  // namespace syntax

/// nvcc packs a function's local variables into one array, and takes the address of each by adding its offset to the
/// array's. We give them addresses that lie far apart, so that an address tells which variable was meant.
class LocalLayout {
 public:
  struct Variable {
    u64 offset = 0;
    u64 spread_offset = 0;
    u64 size = 0;
  };

  LocalLayout() = default;
  explicit LocalLayout(const syntax::Function& function);

  /// Of the variables that the function declares.
  u64 declared_bytes() const { return declared_bytes_; }
  /// How far from the frame's address the byte at `offset` lies.
  u64 spread(u64 offset) const;
  /// The last variable takes all that follows it in a frame of `frame_size` bytes.
  Variable nearest(u64 spread_offset, u64 frame_size) const;
  /// Nothing if `statement` has no offset into the array.
  std::optional<syntax::Statement> with_spread_offsets(const syntax::Statement& statement) const;

 private:
  std::vector<u64> starts_;  ///< In order, and without the first variable's 0.
  u64 declared_bytes_ = 0;
};

}  // namespace memlings::ptx
