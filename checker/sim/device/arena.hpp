#pragma once
#include <cstddef>
#include <cstdint>

#include "support/files.hpp"

namespace memlings {

/// The sparse file behind pinned and managed memory, mapped here and in the program. Its size is sealed.
class Arena {
 public:
  /// Throws `ToolError`.
  Arena();
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena();

  int descriptor() const { return file_.get(); }
  /// The bytes of a range that starts a page, until `unmap`. Null if the process has no addresses left for them.
  std::byte* map(std::uint64_t address, std::uint64_t size) const;
  void unmap(std::byte* data, std::uint64_t size) const;
  /// Gives the pages back to the system.
  void discard(std::uint64_t address, std::uint64_t size) const;
  /// The first address from this one on whose page neither process has read or written.
  std::uint64_t next_untouched(std::uint64_t address) const;

 private:
  FileDescriptor file_;
  /// Null where the file is mapped piece by piece, of which the system allows only some 60,000.
  std::byte* whole_ = nullptr;
};

}  // namespace memlings
