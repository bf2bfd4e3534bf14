#pragma once
#include <cstring>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "sim/ptx/program.hpp"

namespace memlings::ptx {

/// Memory that remembers what was written, and a log of everything else that the interpreter tells a machine.
class FakeCard final : public Machine {
 public:
  struct UnwrittenUse {
    Lanes use;
    UnwrittenOrigin origin;
  };

  /// Files under `/library/` and the toolkit's headers are not the user's.
  explicit FakeCard(std::string_view text);

  /// Unwritten.
  std::uint64_t allocate(std::size_t size_in_bytes);

  template <class T>
  std::uint64_t upload(const std::vector<T>& values) {
    const std::uint64_t address = allocate(values.size() * sizeof(T));
    write(address, values.data(), values.size() * sizeof(T));
    return address;
  }

  template <class T>
  std::vector<T> download(std::uint64_t address, std::size_t count) const {
    std::vector<T> values(count);
    std::memcpy(values.data(), &global_.bytes.at(address - global_start), count * sizeof(T));
    return values;
  }

  bool is_written(std::uint64_t address) const { return global_.unwritten.at(address - global_start) == 0; }
  const Kernel& kernel(std::string_view name) const;
  int line(Place place) const { return sources[place].line; }

  template <class... Arguments>
  Outcome run(std::string_view name, Dim3 grid, Dim3 block, const Arguments&... arguments) {
    const Kernel& launched = kernel(name);
    std::vector<std::byte> bytes(launched.parameter_bytes);
    [[maybe_unused]] std::size_t index = 0;
    (std::memcpy(&bytes.at(launched.parameters.at(index++).offset), &arguments, sizeof arguments), ...);
    return launch(launched, grid, block, bytes);
  }

  Outcome launch(const Kernel& launched, Dim3 grid, Dim3 block, std::span<const std::byte> parameters) {
    running_ = &launched;
    return program->run(launched, {grid, block, dynamic_shared_bytes, parameters}, *this);
  }

  void start_block(std::uint32_t slot, std::uint64_t block) override;
  bool keep_going(const Work& work) override { return work.instructions < budget; }
  bool access(Access& access) override;
  bool local_fault(const LocalFault& fault) override;
  void unwritten_used(const Lanes& use, const UnwrittenOrigin& origin) override { uses.push_back({use, origin}); }
  void barrier(const Barrier& barrier) override { barriers.push_back(barrier); }
  void warp_barrier(const Lanes& lanes) override { warp_barriers.push_back(lanes.mask); }
  void outside_own_mask(const Lanes& lanes, LaneMask) override { lanes_outside_own_mask |= lanes.mask; }
  void fence(const Lanes&, Scope) override { ++fences; }
  void print(std::string_view text) override { output += text; }
  void assertion_failed(const Lanes&, std::string_view, std::string_view message) override { output += message; }
  std::uint64_t heap_allocate(const Lanes&, std::uint64_t size_in_bytes) override;
  bool heap_release(const Lanes&, std::uint64_t address) override;

  SourceMap sources;
  std::unique_ptr<Program> program;
  std::uint32_t dynamic_shared_bytes = 0;
  std::uint64_t budget = 100'000'000;

  std::vector<Access> accesses;  ///< Their pointers are no longer valid.
  std::vector<UnwrittenUse> uses;
  std::vector<LocalFault> local_faults;
  std::vector<Barrier> barriers;
  std::vector<LaneMask> warp_barriers;
  std::vector<std::uint64_t> released;
  std::size_t most_resident_blocks = 0;
  LaneMask lanes_outside_own_mask = 0;
  int fences = 0;
  std::string output;

 private:
  struct Bytes {
    std::vector<std::byte> bytes;
    std::vector<std::uint8_t> unwritten;

    void resize(std::size_t size);
  };

  static constexpr std::uint64_t global_start = 0x7000'0000'0000;

  void write(std::uint64_t address, const void* bytes, std::size_t size);
  /// The memory that starts at or before `address`, and the offset into it.
  std::pair<Bytes*, std::uint64_t> locate(const Access& access, std::uint64_t address);

  const Kernel* running_ = nullptr;
  Bytes global_;
  std::map<std::uint32_t, std::map<std::uint64_t, Bytes>> shared_;
};

/// A module whose kernel `test` has the given body. `%out` holds its one parameter, `%lane` the thread's index, and
/// `%mine` the address of that thread's 8 bytes in `%out`.
std::string kernel_text(std::string_view body, std::string_view declarations = "");

}  // namespace memlings::ptx
