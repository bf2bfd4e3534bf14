// Questions about memory that is allocated already.
#include "sim/device/call.hpp"

namespace memlings {
namespace {

using Size = std::uint64_t;

const Allocation& pinned_at(const Call& call, Pointer pointer, bool accepts_managed) {
  const Location location = call.context.memory.locate(pointer.address);
  if (location.is_null_or_unassigned() || location.is_gone()) {
    call.refuse(&Observer::on_bad_range, BadRange{call.site, PointerRole::argument, location});
  }
  if (!location.is_usable(1) ||
      !(accepts_managed ? location.allocation->is_open_to_host() : location.allocation->is_host_memory())) {
    call.refuse(cudaErrorInvalidValue, "the memory is not pinned",
                "allocate it with `cudaHostAlloc`, or pin it with `cudaHostRegister`");
  }
  return *location.allocation;
}

void device_pointer(Call& call, Out<Pointer> out, Pointer host, unsigned flags) {
  if (flags != 0) call.refuse(cudaErrorInvalidValue, "its flags are not 0");
  const Allocation& allocation = pinned_at(call, host, true);
  call.put(out, {allocation.device_address() + call.context.memory.locate(host.address).offset});
}

/// The card answers as if small pinned allocations shared a block, whose flags are those of the oldest among them.
const Allocation& first_of_its_block(Context& context, const Allocation& allocation) {
  const auto shares = [&](const Allocation& other) {
    return other.kind == MemoryKind::pinned && !other.released_by && other.size < (Size{1} << 20) &&
           ((other.flags ^ allocation.flags) & cudaHostAllocWriteCombined) == 0;
  };
  for (const Allocation& other : context.memory.allocations()) {
    if (shares(allocation) && shares(other)) return other;
  }
  return allocation;
}

void pinned_flags(Call& call, Out<unsigned> out, Pointer host) {
  // With unified addressing the card reports all pinned memory as mapped.
  constexpr unsigned kept = cudaHostAllocPortable | cudaHostAllocWriteCombined;
  call.put(out, (first_of_its_block(call.context, pinned_at(call, host, false)).flags & kept) | cudaHostAllocMapped);
}

void pointer_attributes(Call& call, Out<cudaPointerAttributes> out, Pointer pointer) {
  const Location location = call.context.memory.locate(pointer.address);
  void* const address = reinterpret_cast<void*>(pointer.address);
  cudaPointerAttributes attributes{
      .type = cudaMemoryTypeUnregistered, .device = cudaInvalidDeviceId, .hostPointer = address};
  if (location.is_usable(1)) {
    const Allocation& allocation = *location.allocation;
    attributes.type = allocation.is_open_to_host() ? cudaMemoryTypeManaged : cudaMemoryTypeDevice;
    if (allocation.is_host_memory()) attributes.type = cudaMemoryTypeHost;
    attributes.device = allocation.device;
    attributes.devicePointer = reinterpret_cast<void*>(allocation.device_address() + location.offset);
    attributes.hostPointer =
        allocation.is_open_to_host() ? reinterpret_cast<void*>(allocation.address + location.offset) : nullptr;
  }
  call.put(out, attributes);
}

void memory_info(Call& call, Out<Size> free_bytes, Out<Size> total_bytes) {
  if (free_bytes.address != 0) call.put(free_bytes, call.device.free_bytes());
  if (total_bytes.address != 0)
    call.put(total_bytes, call.device.profile.memory_bytes + call.device.profile.reserved_bytes);
}

constexpr CallRow pointer_rows[] = {
    {"cudaHostGetDevicePointer", typed<device_pointer>},
    {"cudaHostGetFlags", typed<pinned_flags>},
    {"cudaPointerGetAttributes", typed<pointer_attributes>},
    {"cudaMemGetInfo", typed<memory_info>},
};

}  // namespace

std::span<const CallRow> pointer_calls() {
  return pointer_rows;
}

}  // namespace memlings
