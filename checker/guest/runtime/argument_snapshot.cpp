#include "guest/runtime/argument_snapshot.hpp"

#include "guest/runtime/access_log.hpp"
#include "guest/runtime/real_calls.hpp"

namespace memlings::runtime {

ArgumentSnapshot::ArgumentSnapshot(std::uint64_t argument)
    : address_(argument), size_(std::min<std::uint64_t>(watched_bytes_from(argument), sizeof bytes_)) {
  if (size_ != 0) __real_memcpy(bytes_.data(), reinterpret_cast<const void*>(address_), size_);
}

void ArgumentSnapshot::observe_changes() const {
  // The function may have freed its data.
  const std::uint64_t size = std::min(size_, watched_bytes_from(address_));
  const auto* const present = reinterpret_cast<const char*>(address_);
  for (std::uint64_t offset = 0; offset < size; ++offset) {
    if (present[offset] != bytes_[offset]) observe(present + offset, 1, protocol::HostAccessKind::write);
  }
}

}  // namespace memlings::runtime
