// Memory pools. What is allocated from them is in allocation_calls.cpp.
#include "sim/device/calls/pool_calls.hpp"

namespace memlings {
namespace {

using Size = std::uint64_t;

constexpr Size default_pool_handle = 0x1d00'0000'0000;
constexpr Size pool_handle_step = 0x100;

void default_pool(Call& call, Out<Pointer> pool, int device) {
  call.numbered_device(device);
  call.put(pool, {default_pool_handle});
}

void current_pool(Call& call, Out<Pointer> pool, int device) {
  call.put(pool, {default_pool_handle + call.numbered_device(device).current_pool * pool_handle_step});
}

void choose_pool(Call& call, int device, Pointer pool) {
  Device& chosen = call.numbered_device(device);
  chosen.current_pool = number_of_pool(call, pool);
}

MemoryKind kind_of_pool(const Call& call, const cudaMemPoolProps& properties) {
  // Older toolkits lack the names.
  constexpr int managed_type = 2;
  constexpr int host = 2;
  constexpr int host_node = 3;
  if (number_in(properties.allocType) == managed_type) return MemoryKind::managed;
  const int location = number_in(properties.location.type);
  if (location == host || location == host_node) return MemoryKind::pinned;
  if (location != cudaMemLocationTypeDevice) {
    call.refuse(cudaErrorInvalidValue, "its `location.type` is not one that a pool can have",
                "set it to `cudaMemLocationTypeDevice` or `cudaMemLocationTypeHost`");
  }
  return MemoryKind::device;
}

void create_pool(Call& call, Out<Pointer> pool, Pointer wish) {
  const auto properties = call.get<cudaMemPoolProps>(wish);
  if (number_in(properties.allocType) == cudaMemAllocationTypeInvalid) {
    call.refuse(cudaErrorInvalidValue, "its `allocType` is not set", "set it to `cudaMemAllocationTypePinned`");
  }
  const MemoryKind kind = kind_of_pool(call, properties);
  call.put(pool, {default_pool_handle + call.device.pools.size() * pool_handle_step});
  call.device.pools.push_back(kind);
}

void destroy_pool(Call& call, Pointer pool) {
  const Size number = number_of_pool(call, pool);
  if (number == 0) call.refuse(cudaErrorInvalidValue, "the default pool cannot be destroyed");
  if (number == call.device.current_pool) call.device.current_pool = 0;
}

int attribute_key(const Call& call, Pointer pool, int attribute) {
  return static_cast<int>(number_of_pool(call, pool) * pool_handle_step + attribute);
}

bool is_pool_switch(int attribute) {
  return attribute < cudaMemPoolAttrReleaseThreshold;
}

void set_pool_attribute(Call& call, Pointer pool, int attribute, Pointer value) {
  call.device.pool_attributes[attribute_key(call, pool, attribute)] =
      is_pool_switch(attribute) ? call.get<unsigned>(value) : call.get<Size>(value);
}

void pool_attribute(Call& call, Pointer pool, int attribute, Pointer value) {
  const auto stored = call.device.pool_attributes.find(attribute_key(call, pool, attribute));
  const bool is_set = stored != call.device.pool_attributes.end();
  if (is_pool_switch(attribute))
    return call.put(Out<unsigned>{value.address}, is_set ? static_cast<unsigned>(stored->second) : 1);
  if (attribute == cudaMemPoolAttrReleaseThreshold)
    return call.put(Out<Size>{value.address}, is_set ? stored->second : 0);
  if (attribute != cudaMemPoolAttrUsedMemCurrent) throw unsupported("a memory pool's statistics");
  Size used = 0;
  for (const Allocation& allocation : call.context.memory.allocations()) {
    if (allocation.is_from_pool && !allocation.released_by) used += allocation.size;
  }
  call.put(Out<Size>{value.address}, used);
}

/// The simulated pool keeps no memory in reserve, so there is nothing to trim.
void leave_pool_alone(Call&) {}

constexpr CallRow pool_rows[] = {
    {"cudaDeviceGetDefaultMemPool", typed<default_pool>},
    {"cudaDeviceGetMemPool", typed<current_pool>},
    {"cudaDeviceSetMemPool", typed<choose_pool>},
    {"cudaMemPoolCreate", typed<create_pool>},
    {"cudaMemPoolDestroy", typed<destroy_pool>},
    {"cudaMemPoolTrimTo", typed<leave_pool_alone>},
    {"cudaMemPoolSetAttribute", typed<set_pool_attribute>},
    {"cudaMemPoolGetAttribute", typed<pool_attribute>},
};

}  // namespace

std::uint64_t number_of_pool(const Call& call, Pointer pool) {
  const Size number = (pool.address - default_pool_handle) / pool_handle_step;
  if (number >= call.device.pools.size()) call.refuse(cudaErrorInvalidValue, "its pool is not one that CUDA made");
  return number;
}

std::span<const CallRow> pool_calls() {
  return pool_rows;
}

}  // namespace memlings
