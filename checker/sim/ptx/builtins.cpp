#include "sim/ptx/builtins.hpp"

#include "sim/ptx/block.hpp"
#include "sim/ptx/linker.hpp"
#include "sim/ptx/memory.hpp"
#include "sim/ptx/print_format.hpp"

namespace memlings::ptx {
namespace {

constexpr std::size_t longest_text = 1 << 20;

/// One thread's call of a builtin.
class LaneCall final : public PrintArguments {
 public:
  LaneCall(Warp& warp, const Instruction& instruction, int lane)
      : warp_(warp), instruction_(instruction), call_(warp.frame->code.calls[instruction.immediate]), lane_(lane) {}

  Lanes lanes() const { return warp_.lanes_at(instruction_, lane_bit(lane_)); }
  u32 word(int index) const { return warp_.cells<u32>(call_.arguments[index])[lane_]; }
  u64 wide(int index) const { return word(index) | u64{word(index + 1)} << 32; }

  void stop_launch() { warp_.end_launch(Ending::stopped, instruction_, lane_bit(lane_)); }

  void give_result(u64 value) {
    for (std::size_t word = 0; word < call_.results.size(); ++word) {
      warp_.cells<u32>(call_.results[word])[lane_] = static_cast<u32>(value >> (32 * word));
      warp_.frame->unwritten.clear(call_.results[word], lane_bit(lane_));
    }
  }

  /// `printf`'s values lie in a buffer, each aligned to its size.
  u64 next(unsigned size) override {
    const u64 offset = rounded_up(values_end_, size);
    values_end_ = offset + size;
    ++value_count_;
    // Without any values there is no buffer.
    return wide(2) == 0 ? 0 : read(wide(2) + offset, size);
  }
  u32 value_count() const { return value_count_; }

  std::string string_at(u64 address, std::size_t most_bytes) override {
    if (const auto literal = warp_.grid.executable.module().literal_at(address)) {
      return std::string(literal->substr(0, most_bytes));
    }
    std::string text;
    while (text.size() < most_bytes) {
      const auto character = static_cast<char>(read(address + text.size(), 1));
      if (character == '\0' || warp_.grid.unwritten.lanes != 0) break;
      text += character;
    }
    return text;
  }

 private:
  /// Zero once the launch has ended.
  u64 read(u64 address, unsigned size) {
    Grid& grid = warp_.grid;
    if (grid.has_ended()) return 0;
    grid.addresses[lane_] = address;
    grid.unwritten.lanes = grid.unwritten.computed = 0;
    Access access{.lanes = lanes(),
                  .size = size,
                  .is_by_printf = true,
                  .addresses = grid.addresses.data(),
                  .data = grid.data.data()};
    if (!perform(warp_, instruction_, StateSpace::generic, access)) return 0;
    if (grid.unwritten.lanes != 0) {
      UnwrittenOrigin origin = grid.unwritten.origins[lane_];
      origin.is_printed = true;
      grid.machine.unwritten_used(lanes(), origin);
    }
    u64 value = 0;
    for (unsigned byte = 0; byte < size; ++byte)
      value |= static_cast<u64>(grid.data[lane_ * size + byte]) << (8 * byte);
    return value;
  }

  Warp& warp_;
  const Instruction& instruction_;
  const Call& call_;
  int lane_;
  u64 values_end_ = 0;
  u32 value_count_ = 0;
};

void print(Warp& warp, LaneCall& call) {
  if (call.wide(0) == 0) return call.give_result(~u64{0});
  const std::string text = format_text(call.string_at(call.wide(0), longest_text), call);
  if (!warp.grid.has_ended()) warp.grid.machine.print(text);
  call.give_result(call.value_count());
}

std::string coordinates(u32 x, u32 y, u32 z) {
  return "[" + std::to_string(x) + "," + std::to_string(y) + "," + std::to_string(z) + "]";
}

void report_assertion(Warp& warp, LaneCall& call) {
  const Dim3& block = warp.block.position();
  const auto& indices = warp.grid.thread_indices;
  const u32 thread = warp.id.warp * warp_size + first_lane(call.lanes().mask);
  std::string message = call.string_at(call.wide(2), longest_text) + ":" + std::to_string(call.word(4)) + ": ";
  message += call.string_at(call.wide(5), longest_text) + ": block: " + coordinates(block.x, block.y, block.z);
  message += ", thread: " + coordinates(indices[0][thread], indices[1][thread], indices[2][thread]);
  const std::string condition = call.string_at(call.wide(0), longest_text);
  message += " Assertion `" + condition + "` failed.\n";
  if (!warp.grid.has_ended()) warp.grid.machine.assertion_failed(call.lanes(), condition, message);
}

void allocate(Warp& warp, LaneCall& call) {
  call.give_result(warp.grid.machine.heap_allocate(call.lanes(), call.wide(0)));
}

template <void (*serve)(Warp&, LaneCall&)>
const Instruction* for_each_lane(Warp& warp, const Instruction& instruction) {
  for (const Slot word : warp.frame->code.calls[instruction.immediate].arguments)
    warp.require_written(instruction, word);
  for (const int lane : LanesOf{warp.active}) {
    LaneCall call(warp, instruction, lane);
    if (!warp.grid.has_ended()) serve(warp, call);
  }
  return &instruction + 1;
}

const Instruction* run_assertion(Warp& warp, const Instruction& instruction) {
  for_each_lane<report_assertion>(warp, instruction);
  return warp.end_launch(Ending::assertion, instruction, warp.active);
}

void release(Warp& warp, LaneCall& call) {
  if (call.wide(0) != 0 && !warp.grid.machine.heap_release(call.lanes(), call.wide(0))) call.stop_launch();
}

constexpr Builtin builtins[] = {
    {"vprintf", 4, 1, for_each_lane<print>},
    {"__assertfail", 9, 0, run_assertion},
    {"malloc", 2, 2, for_each_lane<allocate>},
    {"free", 2, 0, for_each_lane<release>},
};

}  // namespace

const Builtin* find_builtin(std::string_view name) {
  for (const Builtin& builtin : builtins) {
    if (builtin.name == name) return &builtin;
  }
  return nullptr;
}

}  // namespace memlings::ptx
