#include "sim/device/call.hpp"

#include <fmt/format.h>

#include <csignal>
#include <cstring>

namespace memlings {
namespace {

constexpr std::uint64_t legacy_handle = 1;
constexpr std::uint64_t per_thread_handle = 2;
constexpr std::uint64_t first_stream_handle = 0x1e00'0000'0000;
constexpr std::uint64_t handle_step = 0x100;
constexpr int most_cards_in_a_machine = 8;

/// The runtime is host code, so device memory crashes it.
Location touch(const Call& call, std::uint64_t address, std::uint64_t size, protocol::HostAccessKind kind) {
  call.require(address);
  const Location location = call.card.memory.locate(address);
  call.card.touch_from_host(call.site, address, size, kind);
  if (location.is_at_allocation() && !location.allocation->is_open_to_host()) {
    call.card.observers.tell(&Observer::on_crash, Crash{SIGSEGV, location, call.site.place});
    throw Halt(Halt::Cause::crashed, "the program crashed", call.site.place);
  }
  return location;
}

}  // namespace

void Call::refuse(cudaError_t status, std::string problem, std::string help) const {
  refuse(&Observer::on_bad_argument, BadArgument{site, status, std::move(problem), std::move(help)}, status);
}

void Call::require(std::uint64_t result_address) const {
  const Location location = card.memory.locate(result_address);
  if (location.is_null_or_unassigned() || location.region == Location::Region::nowhere) {
    refuse(&Observer::on_bad_range, BadRange{site, PointerRole::result, location});
  }
}

void Call::write(std::uint64_t address, std::span<const std::byte> bytes) const {
  touch(*this, address, bytes.size(), protocol::HostAccessKind::write);
  card.host.write({address, bytes.size()}, bytes.data());
}

void Call::read(std::uint64_t address, std::span<std::byte> bytes) const {
  if (bytes.empty()) return;
  touch(*this, address, bytes.size(), protocol::HostAccessKind::read);
  card.host.read({address, bytes.size()}, bytes.data());
}

std::string Call::read_text(std::uint64_t address) const {
  constexpr std::uint64_t page = 4096;
  constexpr std::size_t longest = 1 << 20;
  std::string text;
  while (text.find('\0') == std::string::npos && text.size() < longest) {
    const std::size_t known = text.size();
    text.resize(known + page - (address + known) % page);
    card.host.read({address + known, text.size() - known}, reinterpret_cast<std::byte*>(text.data() + known));
  }
  return text.substr(0, text.find('\0'));
}

StreamHandle Call::handle_of_stream(std::size_t index) const {
  return {first_stream_handle + index * handle_step};
}

CudaStream& Call::created_stream(StreamHandle handle) const {
  const std::uint64_t index = (handle.value - first_stream_handle) / handle_step;
  if (index >= card.streams.size() || handle.value % handle_step != 0) {
    refuse(cudaErrorInvalidResourceHandle, "its stream is not one that `cudaStreamCreate` made",
           "create the stream before its first use, and check the order of the arguments");
  }
  if (card.streams[index].is_destroyed) {
    refuse(cudaErrorInvalidResourceHandle, "its stream has been destroyed", "destroy a stream after its last use");
  }
  return card.streams[index];
}

Scheduler::StreamId Call::stream(StreamHandle handle) const {
  if (handle.value == legacy_handle || (handle.value == 0 && !has_per_thread_stream_)) return Scheduler::legacy_stream;
  if (handle.value != 0 && handle.value != per_thread_handle) return created_stream(handle).id;
  const auto [entry, is_new] = card.per_thread_streams.try_emplace(thread);
  if (is_new) entry->second = card.scheduler.create_stream(true);
  return entry->second;
}

void Call::wait(const Milestone& milestone) const {
  card.wait(site, milestone);
  if (card.sticky_error() != cudaSuccess) throw RefusedCall{card.sticky_error()};
}

cudaError_t Call::query(std::uint64_t handle, const Milestone& milestone) const {
  if (!card.polling.query(site, thread, handle, milestone)) return cudaErrorNotReady;
  if (card.sticky_error() != cudaSuccess) throw RefusedCall{card.sticky_error()};
  return cudaSuccess;
}

void Call::require_device(int ordinal) const {
  if (ordinal == 0) return;
  // The program may be right on a machine with more cards.
  if (ordinal > 0 && ordinal < most_cards_in_a_machine) throw unsupported("a second GPU");
  refuse(cudaErrorInvalidDevice, fmt::format("there is no device {}", ordinal),
         "devices are numbered from 0; `cudaGetDeviceCount` says how many there are");
}

}  // namespace memlings
