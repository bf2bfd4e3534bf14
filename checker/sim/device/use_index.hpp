#pragma once
#include <map>
#include <memory>
#include <set>
#include <span>
#include <vector>

#include "sim/device/conflicts.hpp"

namespace memlings {

/// What one operation did to one allocation.
struct Use {
  std::shared_ptr<const Operation> operation;
  Footprint footprint;
  std::vector<Extent> extents;  ///< Of the footprint.
};

/// Finds the uses of an allocation by where they lie. A use must stay where it is until it is removed.
class UseIndex {
 public:
  void add(const Use& use);
  void remove(const Use& use);
  /// The uses whose extents may conflict with these, in no order and some more than once.
  std::vector<const Use*> near(std::span<const Extent> extents) const;

 private:
  /// One kind, and the number of bits of a length. All that reach an offset then begin shortly before it.
  using Shelf = std::pair<const UseKind*, int>;
  struct Entry {
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
    const Use* use = nullptr;

    auto operator<=>(const Entry&) const = default;
  };

  static Shelf shelf_of(const Extent& extent);

  std::map<Shelf, std::set<Entry>> shelves_;
};

}  // namespace memlings
