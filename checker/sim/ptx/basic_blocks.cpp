#include "sim/ptx/basic_blocks.hpp"

#include <algorithm>

namespace memlings::ptx {
namespace {

constexpr u32 none = ~u32{0};

/// Reachable blocks, each before its successors except along a loop's back edge. Ties keep the order of the text.
std::vector<u32> reverse_postorder(const std::vector<BasicBlock>& blocks) {
  std::vector<u32> order;
  std::vector<bool> is_seen(blocks.size());
  std::vector<std::pair<u32, std::vector<u32>>> stack;
  const auto enter = [&](u32 block) {
    is_seen[block] = true;
    stack.emplace_back(block, blocks[block].successors);
    std::sort(stack.back().second.begin(), stack.back().second.end());
  };
  for (enter(0); !stack.empty();) {
    auto& [block, unvisited] = stack.back();
    if (unvisited.empty()) {
      order.push_back(block);
      stack.pop_back();
      continue;
    }
    const u32 successor = unvisited.back();
    unvisited.pop_back();
    if (!is_seen[successor]) enter(successor);
  }
  std::reverse(order.begin(), order.end());
  return order;
}

class LoopNest {
 public:
  explicit LoopNest(std::vector<BasicBlock>& blocks)
      : blocks_(blocks),
        order_(reverse_postorder(blocks)),
        rank_(blocks.size(), none),
        header_(blocks.size(), none),
        predecessors_(blocks.size()),
        members_(blocks.size()),
        latch_(blocks.size(), none) {
    for (u32 rank = 0; rank < order_.size(); ++rank) rank_[order_[rank]] = rank;
    for (const u32 block : order_) {
      for (const u32 successor : blocks[block].successors) predecessors_[successor].push_back(block);
    }
    for (auto header = order_.rbegin(); header != order_.rend(); ++header) collect_loop(*header);
  }

  std::vector<u32> flattened() {
    std::vector<u32> outermost;
    for (const u32 block : order_) (header_[block] == none ? outermost : members_[header_[block]]).push_back(block);
    std::vector<u32> flat;
    for (std::vector<u32> pending(outermost.rbegin(), outermost.rend()); !pending.empty();) {
      const u32 block = pending.back();
      pending.pop_back();
      flat.push_back(block);
      if (block >= latch_.size()) continue;
      if (latch_[block] != none) pending.push_back(latch_[block]);
      pending.insert(pending.end(), members_[block].rbegin(), members_[block].rend());
    }
    return flat;
  }

 private:
  /// Inner loops have been collected already, and join as a whole.
  void collect_loop(u32 header) {
    std::vector<u32> latches;
    for (const u32 block : predecessors_[header]) {
      if (rank_[block] >= rank_[header]) latches.push_back(block);
    }
    if (latches.empty()) return;
    const bool ends_in_latch = latches.size() == 1 && header_[latches.front()] == none;
    for (std::vector<u32> pending = latches; !pending.empty();) {
      u32 block = pending.back();
      pending.pop_back();
      while (header_[block] != none) block = header_[block];
      if (rank_[block] <= rank_[header]) continue;
      header_[block] = header;
      pending.insert(pending.end(), predecessors_[block].begin(), predecessors_[block].end());
    }
    if (ends_in_latch) return;
    // Lanes that `continue` wait here for the rest of the iteration.
    latch_[header] = blocks_.size();
    blocks_.push_back({.successors = {header}});
    for (const u32 block : latches) {
      std::replace(blocks_[block].successors.begin(), blocks_[block].successors.end(), header, latch_[header]);
    }
  }

  std::vector<BasicBlock>& blocks_;
  std::vector<u32> order_;
  std::vector<u32> rank_;
  std::vector<u32> header_;  ///< Of the innermost loop around a block, not counting one that it heads itself.
  std::vector<std::vector<u32>> predecessors_;
  std::vector<std::vector<u32>> members_;
  std::vector<u32> latch_;
};

std::vector<s64> targets_of(const Code& code, u32 index) {
  const Instruction& instruction = code.instructions[index];
  switch (instruction.control) {
    case Control::none:
      return {index + 1};
    case Control::jump:
      return {instruction.immediate};
    case Control::branch:
      return {instruction.immediate, index + 1};
    case Control::table:
      return code.jump_tables[instruction.immediate];
    default:
      return {};
  }
}

/// Appends a block that `following` will follow. Targets are block numbers for now.
void append_block(Code& code, const BasicBlock& block, u32 following, Handler jump, std::vector<Instruction>& to) {
  to.insert(to.end(), code.instructions.begin() + block.begin, code.instructions.begin() + block.end);
  const Control control = block.begin == block.end ? Control::none : to.back().control;
  if (control == Control::leave) return;
  if (control == Control::table) {
    code.jump_tables[to.back().immediate].assign(block.successors.begin(), block.successors.end());
    return;
  }
  Instruction onward{.run = jump, .immediate = block.successors.back(), .flow = Flow::custom, .control = Control::jump};
  if (!to.empty()) onward.place = to.back().place;
  if (!to.empty()) onward.place_is_users = to.back().place_is_users;
  if (control == Control::jump) to.pop_back();
  if (control == Control::branch) {
    to.back().immediate = block.successors.front();
    if (block.successors.front() == following) {
      std::swap(to.back().immediate, onward.immediate);
      to.back().mode ^= 1;
    }
  }
  if (onward.immediate != following) to.push_back(onward);
}

}  // namespace

std::vector<BasicBlock> find_basic_blocks(const Code& code) {
  const u32 count = code.instructions.size();
  std::vector<bool> starts_block(count + 1);
  starts_block[0] = true;
  for (u32 index = 0; index < count; ++index) {
    if (code.instructions[index].control == Control::none) continue;
    starts_block[index + 1] = true;
    for (const s64 target : targets_of(code, index)) starts_block[target] = true;
  }
  std::vector<BasicBlock> blocks;
  std::vector<u32> block_of(count);
  for (u32 index = 0; index < count; ++index) {
    if (starts_block[index]) blocks.push_back({.begin = index});
    blocks.back().end = index + 1;
    block_of[index] = blocks.size() - 1;
  }
  for (BasicBlock& block : blocks) {
    for (const s64 target : targets_of(code, block.end - 1)) block.successors.push_back(block_of[target]);
  }
  return blocks;
}

void order_for_reconvergence(Code& code, std::vector<BasicBlock> blocks, Handler jump) {
  const std::vector<u32> order = LoopNest(blocks).flattened();
  std::vector<Instruction> ordered;
  ordered.reserve(code.instructions.size());
  std::vector<s64> start(blocks.size());
  for (std::size_t at = 0; at < order.size(); ++at) {
    start[order[at]] = static_cast<s64>(ordered.size());
    append_block(code, blocks[order[at]], at + 1 < order.size() ? order[at + 1] : none, jump, ordered);
  }
  for (s64 index = 0; index < std::ssize(ordered); ++index) {
    Instruction& instruction = ordered[index];
    if (instruction.control == Control::jump || instruction.control == Control::branch) {
      instruction.immediate = start[instruction.immediate] - index;
    } else if (instruction.control == Control::table) {
      for (s64& target : code.jump_tables[instruction.immediate]) target = start[target] - index;
    }
  }
  code.instructions = std::move(ordered);
}

}  // namespace memlings::ptx
