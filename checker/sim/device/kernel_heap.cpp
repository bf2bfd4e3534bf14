#include "sim/device/kernel_heap.hpp"

namespace memlings {
namespace {

constexpr std::uint64_t heap_alignment = 16;

std::uint64_t heap_bytes_for(std::uint64_t size) {
  return std::max(heap_alignment, (size + heap_alignment - 1) / heap_alignment * heap_alignment);
}

}  // namespace

std::uint64_t allocate_in_kernel(Context& context, const Operation& launch, Place place, std::uint64_t size) {
  Device& device = context.devices.at(launch.device);
  const CallSite call{.name = "malloc", .place = place, .kind = CallKind::kernel_malloc};
  const std::uint64_t total = device.limits.at(cudaLimitMallocHeapSize);
  const std::uint64_t free_bytes = total - device.heap_bytes_taken;
  if (size > free_bytes || heap_bytes_for(size) > free_bytes) {
    context.observers.tell(&Observer::on_failed_allocation,
                           FailedAllocation{call, MemoryKind::heap, size, free_bytes, total});
    return 0;
  }
  device.heap_bytes_taken += heap_bytes_for(size);
  Allocation& block = context.memory.allocate(MemoryKind::heap, size, call);
  block.device = device.number;
  context.observers.tell(&Observer::on_allocate, block);
  return block.address;
}

void release_in_kernel(Context& context, const Operation& launch, Place place, std::uint64_t address) {
  if (address == 0) return;
  const CallSite call{.name = "free", .place = place, .kind = CallKind::kernel_free};
  const Location location = context.memory.locate(address);
  if (!location.is_usable(0) || location.offset != 0 || location.allocation->kind != MemoryKind::heap) {
    return context.observers.tell(&Observer::on_bad_release, BadRelease{call, location});
  }
  location.allocation->released_by = call;
  context.devices.at(launch.device).heap_bytes_taken -= heap_bytes_for(location.allocation->size);
  context.release(*location.allocation, launch.after);
}

}  // namespace memlings
