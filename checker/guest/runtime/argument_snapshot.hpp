#pragma once
#include <array>
#include <cstdint>

namespace memlings::runtime {

/// The first bytes that a host function's argument points to, if the device follows them.
///
/// Some writes have no hook: a library's, and that of a struct which a call returns. They show only as a change.
class ArgumentSnapshot {
 public:
  explicit ArgumentSnapshot(std::uint64_t argument);

  /// Logs each changed byte as a write of this thread's. No other thread may have run meanwhile.
  void observe_changes() const;

 private:
  std::uint64_t address_;
  std::uint64_t size_;
  std::array<char, 256> bytes_;
};

}  // namespace memlings::runtime
