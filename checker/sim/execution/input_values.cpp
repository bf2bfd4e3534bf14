#include "sim/execution/input_values.hpp"

#include <bit>
#include <cstring>

namespace memlings {
namespace {

constexpr std::size_t most_sampled_elements = 2048;

std::uint32_t value_at(const std::byte* bytes, std::size_t size) {
  std::uint32_t value = 0;
  std::memcpy(&value, bytes, size);
  return value;
}

}  // namespace

void InputValues::declare(std::span<const std::byte> elements, std::size_t element_size) {
  if (element_size == 0) return;
  const std::size_t size_class = std::min(2, std::countr_zero(element_size));
  const std::size_t size = std::size_t{1} << size_class;
  const std::size_t count = elements.size() / size;
  const std::size_t stride = (count / most_sampled_elements) | 1U;
  for (std::size_t index = 0; index < count; index += stride) {
    if (awaited_.at(size_class).insert(value_at(elements.data() + index * size, size)).second) ++declared_;
  }
}

void InputValues::on_kernel_access(const KernelAccess& event) {
  if (event.access.kind == ptx::AccessKind::store || event.access.space == ptx::Space::shared) return;
  for (std::size_t size_class = 0; size_class < awaited_.size(); ++size_class) {
    const std::size_t size = std::size_t{1} << size_class;
    if (awaited_.at(size_class).empty()) continue;
    for (const Run& run : event.runs) {
      const std::byte* data = run.allocation->data;
      // A kernel may move words a byte at a time; each is then counted at its first byte.
      for (std::uint64_t offset = (run.offset + size - 1) / size * size;
           offset < run.offset + run.bytes && offset + size <= run.allocation->size; offset += size) {
        loaded_ += awaited_.at(size_class).erase(value_at(data + offset, size));
      }
    }
  }
}

}  // namespace memlings
