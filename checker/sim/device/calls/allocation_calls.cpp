#include <fmt/format.h>

#include "sim/device/call.hpp"

namespace memlings {
namespace {

using Size = std::uint64_t;

/// With oversubscription, managed memory is bounded by the host's.
constexpr Size host_memory_bytes = Size{128} << 30;

Size saturating_product(Size first, Size second) {
  Size product = 0;
  return __builtin_mul_overflow(first, second, &product) ? ~Size{0} : product;
}

/// Refuses the call unless there is room.
void reserve(const Call& call, MemoryKind kind, Size size) {
  Card& card = call.card;
  FailedAllocation failure{call.site, kind, size, card.free_device_bytes(), card.profile.memory_bytes};
  if (kind != MemoryKind::device) {
    const bool is_managed = kind == MemoryKind::managed;
    const Size held = is_managed
                          ? card.memory.bytes_held(kind)
                          : card.memory.bytes_held(MemoryKind::pinned) + card.memory.bytes_held(MemoryKind::registered);
    if (!is_managed) failure.total_bytes = card.profile.pinnable_bytes;
    if (is_managed && card.profile.has_concurrent_managed_access) failure.total_bytes += host_memory_bytes;
    failure.free_bytes = failure.total_bytes - std::min(held, failure.total_bytes);
  }
  failure.is_injected = card.allocations_until_failure > 0 && --card.allocations_until_failure == 0;
  if (failure.is_injected || size > failure.free_bytes) {
    call.refuse(&Observer::on_failed_allocation, failure, cudaErrorMemoryAllocation);
  }
}

/// Fills in `out`, with null if nothing is allocated, and lets `describe` complete the allocation first.
template <typename Describe>
void allocate(const Call& call, Out<Pointer> out, MemoryKind kind, Size size, Describe describe) {
  call.put(out, {});
  if (size == 0) return;
  reserve(call, kind, size);
  Allocation& allocation = call.card.memory.allocate(kind, size, call.site);
  if (allocation.is_in_arena()) call.card.spend(std::min<Size>(size, 64 << 20) / work_cost::bytes_per_unit);
  if (const auto variable = call.card.host.local_at(out.address); variable && variable->is_parameter) {
    allocation.parameter = variable->name;
  }
  describe(allocation);
  call.card.observers.tell(&Observer::on_allocate, allocation);
  call.put(out, {allocation.address});
}

void allocate_device(Call& call, Out<Pointer> out, Size size) {
  allocate(call, out, MemoryKind::device, size, [](Allocation&) {});
}

Size allocate_rows(const Call& call, Out<Pointer> out, Size width, Size rows) {
  const Size alignment = call.card.profile.pitch_alignment;
  const Size pitch = saturating_product(width / alignment + (width % alignment != 0 ? 1 : 0), alignment);
  allocate(call, out, MemoryKind::device, saturating_product(pitch, rows), [&](Allocation& allocation) {
    allocation.pitch = Pitch{width, rows, pitch};
  });
  return rows == 0 ? 0 : pitch;
}

void allocate_pitched(Call& call, Out<Pointer> out, Out<Size> pitch, Size width, Size height) {
  call.require(pitch.address);
  call.put(pitch, allocate_rows(call, out, width, height));
}

void allocate_volume(Call& call, Out<Pointer> out, Size width, Size height, Size depth) {
  static_assert(offsetof(cudaPitchedPtr, ptr) == 0 && sizeof(cudaPitchedPtr) == 4 * sizeof(Size));
  const Size pitch = allocate_rows(call, out, width, saturating_product(height, depth));
  call.put(Out<std::array<Size, 3>>{out.address + offsetof(cudaPitchedPtr, pitch)}, {pitch, width, height});
}

void allocate_pinned_with(Call& call, Out<Pointer> out, Size size, unsigned flags) {
  if ((flags & ~(cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined)) != 0) {
    call.refuse(cudaErrorInvalidValue, fmt::format("{:#x} is not a set of `cudaHostAlloc` flags", flags));
  }
  allocate(call, out, MemoryKind::pinned, size, [&](Allocation& allocation) { allocation.flags = flags; });
}

void allocate_pinned(Call& call, Out<Pointer> out, Size size) {
  allocate_pinned_with(call, out, size, cudaHostAllocDefault);
}

void allocate_managed(Call& call, Out<Pointer> out, Size size, unsigned flags) {
  if (flags != cudaMemAttachGlobal && flags != cudaMemAttachHost) {
    call.refuse(cudaErrorInvalidValue, "its flag is neither `cudaMemAttachGlobal` nor `cudaMemAttachHost`");
  }
  allocate(call, out, MemoryKind::managed, size, [&](Allocation& allocation) {
    allocation.flags = flags;
    if (flags == cudaMemAttachHost) allocation.attachment.scope = Attachment::Scope::host;
  });
}

void allocate_in_stream(Call& call, Out<Pointer> out, Size size, StreamHandle handle) {
  const Scheduler::StreamId stream = call.stream(handle);
  allocate(call, out, MemoryKind::device, size, [&](Allocation& allocation) {
    allocation.is_from_pool = true;
    allocation.usable_after = call.card.enqueue(stream, {.kind = OperationKind::allocate, .call = call.site},
                                                [](auto&, auto&) { return 0.0; });
  });
}

void allocate_from_pool(Call& call, Out<Pointer> out, Size size, Pointer /*pool*/, StreamHandle handle) {
  allocate_in_stream(call, out, size, handle);
}

void register_range(Call& call, Pointer pointer, Size size, unsigned flags) {
  Card& card = call.card;
  const Location location = card.memory.locate(pointer.address);
  if (card.memory.registered_within(pointer.address, size) != nullptr) {
    call.refuse(cudaErrorHostMemoryAlreadyRegistered, "the range is registered already",
                "register a buffer once, and call `cudaHostUnregister` when its copies are done");
  }
  if (location.is_null_or_unassigned())
    call.refuse(&Observer::on_bad_range, BadRange{call.site, PointerRole::argument, location});
  if (location.region != Location::Region::host) {
    call.refuse(cudaErrorInvalidValue, "the memory is not the host's pageable memory",
                "only memory from `malloc`, `new` and the like needs registering");
  }
  if (size == 0 || flags > 0xf)
    call.refuse(cudaErrorInvalidValue, size == 0 ? "its size is 0" : "its flags are unknown");
  // Programs round the size up to whole pages, so it is not held to the object.
  if (const HostRange range = card.host.describe(pointer.address, size); !range.is_mapped) {
    call.refuse(&Observer::on_bad_range, BadRange{call.site, PointerRole::argument, location, size, range.object});
  }
  reserve(call, MemoryKind::registered, size);
  Allocation& allocation = card.memory.register_range(pointer.address, size, call.site);
  allocation.flags = flags;
  card.host.watch(pointer.address, size);
  card.observers.tell(&Observer::on_allocate, allocation);
}

void fail_allocation(Call& call, int nth) {
  call.card.allocations_until_failure = nth;
}

constexpr CallRow rows[] = {
    {"cudaMalloc", typed<allocate_device>},         {"cudaMallocPitch", typed<allocate_pitched>},
    {"cudaMalloc3D", typed<allocate_volume>},       {"cudaMallocHost", typed<allocate_pinned>},
    {"cudaHostAlloc", typed<allocate_pinned_with>}, {"cudaMallocManaged", typed<allocate_managed>},
    {"cudaMallocAsync", typed<allocate_in_stream>}, {"cudaMallocFromPoolAsync", typed<allocate_from_pool>},
    {"cudaHostRegister", typed<register_range>},    {"memlingsFailAllocation", typed<fail_allocation>, true},
};

}  // namespace

std::span<const CallRow> allocation_calls() {
  return rows;
}

}  // namespace memlings
