#pragma once
#include <cstddef>
#include <cstdint>

#include "support/files.hpp"

namespace memlings {

/// The sparse file behind pinned and managed memory, mapped here and in the program. Its size is sealed.
class Arena {
 public:
  /// Waits while the process holds as many arenas as its addresses allow. Throws `ToolError`.
  Arena();
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena();

  int descriptor() const { return file_.get(); }
  std::byte* at(std::uint64_t address) const;
  /// Gives the pages back to the system.
  void discard(std::uint64_t address, std::uint64_t size) const;
  /// The first address from this one on whose page neither process has read or written.
  std::uint64_t next_untouched(std::uint64_t address) const;

  /// Fills fresh memory with a pattern that depends on the address, so that a write that nobody saw still shows.
  void poison(std::uint64_t address, std::uint64_t size) const;
  /// Whether the aligned 8 bytes around the address still hold that pattern.
  bool holds_poison(std::uint64_t address) const;

 private:
  FileDescriptor file_;
  std::byte* mapping_ = nullptr;
};

}  // namespace memlings
