#include "sim/device/transfer.hpp"

#include <fmt/format.h>

#include <cstring>

#include "guest/protocol/huge_pages.hpp"
#include "sim/device/transfer_checks.hpp"

namespace memlings {
namespace {

using Staged = std::shared_ptr<std::vector<std::byte>>;

bool is_pageable(const CopySide& side) {
  return !side.location.is_at_allocation();
}

bool is_on_host(const CopySide& side) {
  return is_pageable(side) || side.location.allocation->is_host_memory();
}

bool is_managed(const CopySide& side) {
  return !is_pageable(side) && side.location.allocation->kind == MemoryKind::managed;
}

/// Whether its bytes lie only in the program's process.
bool is_remote(const CopySide& side) {
  return is_pageable(side) || side.location.allocation->kind == MemoryKind::registered;
}

bool is_one_row(const CopySide& side) {
  return side.rows.height == 1 && side.slices == 1;
}

bool is_empty(const CopySide& side) {
  return side.rows.width == 0 || side.rows.height == 0 || side.slices == 0;
}

/// Where a row starts in the side's allocation, counting through all slices.
std::uint64_t row_offset(const CopySide& side, std::uint64_t row) {
  return static_cast<std::uint64_t>(side.location.offset) + row / side.rows.height * side.slice_pitch +
         row % side.rows.height * side.rows.pitch;
}

Rows slice_of(const CopySide& side, std::uint64_t slice) {
  Rows rows = side.rows;
  rows.address += slice * side.slice_pitch;
  return rows;
}

void fetch(Card& card, const CopySide& side, std::byte* packed) {
  for (std::uint64_t slice = 0; slice < side.slices; ++slice) {
    card.host.read(slice_of(side, slice), packed + slice * side.rows.width * side.rows.height);
  }
}

void deliver(Card& card, const CopySide& side, const std::byte* packed) {
  for (std::uint64_t slice = 0; slice < side.slices; ++slice) {
    card.host.write(slice_of(side, slice), packed + slice * side.rows.width * side.rows.height);
  }
}

Staged stage(Card& card, const CopySide& side) {
  auto staged = std::make_shared<std::vector<std::byte>>(side.bytes());
  fetch(card, side, staged->data());
  return staged;
}

/// A host that polls the target first sees what it held before.
void keep_flag(Card& card, const Transfer& transfer, const Operation& operation) {
  const CopySide& target = transfer.destination;
  const HostWord word{target.rows.address, target.rows.width};
  if (is_pageable(target) || !target.location.allocation->is_open_to_host() || !is_one_row(target) ||
      word.size > QueuedWrites::largest_flag) {
    return;
  }
  const std::byte* present = target.location.allocation->data + row_offset(target, 0);
  card.queued_writes.note_transfer(operation, word, is_remote(target) ? stage(card, target)->data() : present);
}

/// Notes the rows in the footprint, and what is written in the allocation; this comes first since it enforces a limit.
void note(Card& card, const CopySide& side, bool is_write, std::deque<Footprint>& footprints) {
  if (is_pageable(side)) return;
  Allocation& allocation = *side.location.allocation;
  Footprint& footprint = footprint_of(footprints, allocation);
  for (std::uint64_t row = 0; row < side.rows.height * side.slices; ++row) {
    (is_write ? footprint.writes : footprint.reads).add(row_offset(side, row), side.rows.width);
    if (is_write) allocation.written.add(row_offset(side, row), side.rows.width);
  }
  card.memory.account(allocation);
  if (is_write && is_one_row(side) && !is_remote(side) && !allocation.is_in_arena()) {
    prefer_huge_pages(allocation.data + row_offset(side, 0), side.rows.width);
  }
}

/// The runs of the source that nothing wrote, as offsets into its packed rows. Device memory gets its poison there.
std::vector<std::pair<std::uint64_t, std::uint64_t>> find_unwritten(Card& card, const CopySide& source) {
  std::vector<std::pair<std::uint64_t, std::uint64_t>> runs;
  if (is_remote(source)) return runs;
  Allocation& allocation = *source.location.allocation;
  for (std::uint64_t row = 0; row < source.rows.height * source.slices; ++row) {
    const std::uint64_t start = row_offset(source, row);
    card.memory.for_each_unwritten(allocation, start, source.rows.width, [&](std::uint64_t offset, std::uint64_t size) {
      if (!allocation.is_in_arena()) std::fill_n(allocation.data + offset, size, poison_byte);
      runs.emplace_back(row * source.rows.width + offset - start, size);
    });
  }
  return runs;
}

void move_bytes(Card& card, const CopySide& to, const CopySide& from, Staged staged) {
  const auto local_row = [](const CopySide& side, std::uint64_t row) {
    return side.location.allocation->data + row_offset(side, row);
  };
  if (staged == nullptr && is_one_row(to) && is_remote(from) != is_remote(to)) {
    return is_remote(from) ? fetch(card, from, local_row(to, 0)) : deliver(card, to, local_row(from, 0));
  }
  if (staged == nullptr && is_remote(from)) staged = stage(card, from);
  if (is_remote(from) && is_remote(to)) return deliver(card, to, staged->data());
  if (is_remote(to)) staged = std::make_shared<std::vector<std::byte>>(to.bytes());
  const std::uint64_t width = to.rows.width;
  for (std::uint64_t row = 0; row < to.rows.height * to.slices; ++row) {
    std::memmove(is_remote(to) ? staged->data() + row * width : local_row(to, row),
                 is_remote(from) ? staged->data() + row * width : local_row(from, row), width);
  }
  if (is_remote(to)) deliver(card, to, staged->data());
}

Engine engine_for(const Transfer& transfer) {
  if (is_on_host(transfer.source)) return is_on_host(transfer.destination) ? Engine::none : Engine::upload;
  return is_on_host(transfer.destination) ? Engine::download : Engine::compute;
}

double seconds_for(const Profile& profile, const Transfer& transfer) {
  double speed = profile.memory_bytes_per_second / 2;
  if (is_on_host(transfer.source) || is_on_host(transfer.destination)) speed = profile.pinned_bytes_per_second;
  if (is_pageable(transfer.source) || is_pageable(transfer.destination)) speed = profile.pageable_bytes_per_second;
  return profile.copy_seconds + static_cast<double>(transfer.source.bytes()) / speed;
}

/// Held-back work may outlive its memory where the program has a mistake.
bool is_gone(const Transfer& transfer) {
  return transfer.source.location.is_gone() || transfer.destination.location.is_gone();
}

double run_copy(Card& card, const Transfer& transfer, const Staged& staged, const Operation& operation,
                std::deque<Footprint>& footprints) {
  if (is_gone(transfer)) return 0;
  const CopySide& to = transfer.destination;
  const auto unwritten = find_unwritten(card, transfer.source);
  note(card, transfer.source, false, footprints);
  note(card, to, true, footprints);
  keep_flag(card, transfer, operation);
  move_bytes(card, to, transfer.source, staged);
  CopyEvent event{operation, transfer.source, to, transfer.stream.has_value(), transfer.is_pitched};
  for (const auto& [start, size] : unwritten) {
    if (size > largest_struct_padding || size == to.rows.width) event.unwritten_bytes += size;
    if (!is_remote(to))
      to.location.allocation->written.remove(row_offset(to, start / to.rows.width) + start % to.rows.width, size);
  }
  card.observers.tell(&Observer::on_copy, event);
  return seconds_for(card.profile, transfer);
}

double run_fill(Card& card, const Transfer& transfer, std::byte value, const Operation& operation,
                std::deque<Footprint>& footprints) {
  if (is_gone(transfer)) return 0;
  const CopySide& target = transfer.destination;
  note(card, target, true, footprints);
  keep_flag(card, transfer, operation);
  if (is_remote(target)) deliver(card, target, std::vector<std::byte>(target.bytes(), value).data());
  for (std::uint64_t row = 0; row < target.rows.height * target.slices && !is_remote(target); ++row) {
    std::fill_n(target.location.allocation->data + row_offset(target, row), target.rows.width, value);
  }
  card.observers.tell(&Observer::on_copy,
                      CopyEvent{operation, {}, target, transfer.stream.has_value(), transfer.is_pitched});
  return card.profile.launch_seconds + static_cast<double>(target.bytes()) / card.profile.memory_bytes_per_second;
}

void spend_on(Card& card, const CopySide& side) {
  // Slices may overlap, so a box that fits its memory can still hold more bytes than 64 bits count.
  constexpr std::uint64_t beyond_any_budget = std::uint64_t{1} << 60;
  const bool is_countable = side.rows.width <= beyond_any_budget / side.rows.height / side.slices;
  card.spend(is_countable ? side.bytes() / work_cost::bytes_per_unit + side.rows.height * side.slices
                          : beyond_any_budget);
}

}  // namespace

void copy(const Call& call, Transfer transfer) {
  Card& card = call.card;
  const auto kind = static_cast<unsigned>(transfer.kind);
  if (kind > cudaMemcpyDefault) {
    call.refuse(cudaErrorInvalidMemcpyDirection, fmt::format("{} is not a kind of copy", kind),
                "the kind follows the size; check the order of the arguments");
  }
  const Scheduler::StreamId stream = call.stream(transfer.stream.value_or(StreamHandle{}));
  if (is_empty(transfer.source) || !check_copy(call, transfer)) return;
  spend_on(card, transfer.source);

  const bool is_blocking = !transfer.stream;
  const CopySide& from = transfer.source;
  const CopySide& to = transfer.destination;
  // An asynchronous download into pageable memory "may" block; every card that we know of does.
  const bool waits = is_pageable(to) || (is_on_host(from) && is_on_host(to) && (is_blocking || is_pageable(from))) ||
                     (is_blocking && (is_on_host(to) || is_managed(to) || is_managed(from) ||
                                      (is_on_host(from) && !is_pageable(from))));
  const bool is_only_staged = is_pageable(from) && !waits;
  if (is_only_staged && is_blocking) call.wait(card.scheduler.mark(stream));
  const Staged staged = is_only_staged && card.settings.holds_work_back ? stage(card, from) : nullptr;

  const Operation operation{.kind = OperationKind::copy,
                            .call = call.site,
                            .engine = engine_for(transfer),
                            .is_usually_done_on_return = is_only_staged && is_blocking};
  card.enqueue(stream, operation,
               [&card, transfer, staged](const Operation& running, std::deque<Footprint>& footprints) {
                 return run_copy(card, transfer, staged, running, footprints);
               });
  if (is_only_staged) card.scheduler.spend_host_time(seconds_for(card.profile, transfer));
  if (waits) call.wait(card.scheduler.mark(stream));
}

void fill(const Call& call, Transfer transfer, int value) {
  Card& card = call.card;
  const Scheduler::StreamId stream = call.stream(transfer.stream.value_or(StreamHandle{}));
  if (is_empty(transfer.destination)) return;
  check_fill(call, transfer);
  spend_on(card, transfer.destination);
  // Older manuals promised that a memset of managed memory waits, and programs still rely on it.
  const bool is_usually_done = !transfer.stream && is_managed(transfer.destination);
  const Operation operation{.kind = OperationKind::fill,
                            .call = call.site,
                            .engine = Engine::compute,
                            .is_usually_done_on_return = is_usually_done};
  card.enqueue(stream, operation,
               [&card, transfer, value](const Operation& running, std::deque<Footprint>& footprints) {
                 return run_fill(card, transfer, static_cast<std::byte>(value), running, footprints);
               });
  if (is_usually_done) card.scheduler.run_everything();
  if (!transfer.stream && is_on_host(transfer.destination)) call.wait(card.scheduler.mark(stream));
}

}  // namespace memlings
