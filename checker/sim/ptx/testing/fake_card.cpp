#include "sim/ptx/testing/fake_card.hpp"

#include <algorithm>

namespace memlings::ptx {

void FakeCard::Bytes::resize(std::size_t size) {
  bytes.resize(size, std::byte{0xcd});
  unwritten.resize(size, 0xff);
}

FakeCard::FakeCard(std::string_view text) : sources({"/library", CUDA_INCLUDE_DIR}) {
  constexpr std::uint64_t largest_variable = 1 << 20;
  program = std::make_unique<Program>(
      text, sources, [&](const Variable& variable) { return allocate(std::min(variable.size, largest_variable)); });
  for (const Variable& variable : program->variables()) {
    std::vector<std::byte> bytes = variable.initial_bytes;
    bytes.resize(std::min(variable.size, largest_variable));
    write(variable.address, bytes.data(), bytes.size());
  }
}

std::uint64_t FakeCard::allocate(std::size_t size_in_bytes) {
  const std::size_t start = global_.bytes.size();
  global_.resize(start + (size_in_bytes / 256 + 1) * 256);
  return global_start + start;
}

void FakeCard::write(std::uint64_t address, const void* bytes, std::size_t size) {
  std::copy_n(static_cast<const std::byte*>(bytes), size, &global_.bytes.at(address - global_start));
  std::fill_n(&global_.unwritten.at(address - global_start), size, 0);
}

const Kernel& FakeCard::kernel(std::string_view name) const {
  for (const Kernel& candidate : program->kernels()) {
    if (candidate.name == name) return candidate;
  }
  throw std::invalid_argument("no kernel `" + std::string(name) + "`");
}

void FakeCard::start_block(std::uint32_t slot, std::uint64_t) {
  auto& variables = shared_[slot] = {};
  for (const SharedVariable& variable : running_->shared) {
    variables[variable.offset].resize(variable.is_dynamic ? dynamic_shared_bytes : variable.size);
  }
  most_resident_blocks = std::max(most_resident_blocks, shared_.size());
}

std::pair<FakeCard::Bytes*, std::uint64_t> FakeCard::locate(const Access& access, std::uint64_t address) {
  if (access.space != Space::shared) return {&global_, address - global_start};
  auto& variables = shared_.at(access.lanes.id.slot);
  auto variable = variables.upper_bound(address);
  if (variable == variables.begin()) return {nullptr, 0};
  --variable;
  return {&variable->second, address - variable->first};
}

bool FakeCard::access(Access& access) {
  accesses.push_back(access);
  const std::size_t size = access.size;
  for (int lane = 0; lane < warp_size; ++lane) {
    if ((access.lanes.mask >> lane & 1) == 0) continue;
    const auto [memory, offset] = locate(access, access.addresses[lane]);
    if (memory == nullptr || offset >= memory->bytes.size() || size > memory->bytes.size() - offset) return false;
    std::byte* cell = &memory->bytes[offset];
    std::uint8_t* unwritten = &memory->unwritten[offset];
    if (access.kind == AccessKind::store) {
      std::memcpy(cell, access.data + lane * size, size);
      std::memset(unwritten, 0, size);
      if (access.has_unwritten) std::memcpy(unwritten, access.unwritten + lane * size, size);
      continue;
    }
    std::memcpy(access.data + lane * size, cell, size);
    std::memcpy(access.unwritten + lane * size, unwritten, size);
    access.has_unwritten |= std::memchr(unwritten, 0xff, size) != nullptr;
    if (access.kind == AccessKind::atomic) access.update(access, lane, cell);
  }
  return true;
}

bool FakeCard::local_fault(const LocalFault& fault) {
  local_faults.push_back(fault);
  return true;
}

std::uint64_t FakeCard::heap_allocate(const Lanes&, std::uint64_t size_in_bytes) {
  constexpr std::uint64_t heap_size = 1 << 20;
  return size_in_bytes < heap_size && global_.bytes.size() < heap_size ? allocate(size_in_bytes) : 0;
}

bool FakeCard::heap_release(const Lanes&, std::uint64_t address) {
  released.push_back(address);
  return true;
}

std::string kernel_text(std::string_view body, std::string_view declarations) {
  return ".version 8.0\n.target sm_75\n.address_size 64\n" + std::string(declarations) + R"(
    .visible .entry test(.param .u64 test_out) {
      .reg .pred %p<8>; .reg .b16 %h<8>; .reg .b32 %r<8>, %lane; .reg .b64 %rd<8>, %out, %mine;
      ld.param.u64 %out, [test_out];
      mov.u32 %lane, %tid.x;
      mad.wide.u32 %mine, %lane, 8, %out;
      )" +
         std::string(body) + R"(
    }
    .file 1 "/home/student/test.cu"
    .file 2 "/library/helpers.hpp")";
}

}  // namespace memlings::ptx
