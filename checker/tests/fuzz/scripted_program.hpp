#pragma once
#include <string>
#include <string_view>
#include <vector>

#include "guest/protocol/messages.hpp"
#include "sim/device/arena.hpp"
#include "sim/execution/program_channel.hpp"

namespace memlings::fuzz {

/// Plays a student's process from a script, so that a changed word is a changed argument. Each line is one of
///
///     NAME WORD...          calls that function of the runtime
///     set CELL WORD...      fills cells of the program's memory, each of 8 bytes
///     text CELL TEXT        puts a string there
///     access KIND BEGIN END [STACK]
///                           logs an access of the host
///     thread WORD           chooses who makes the next calls
///     block WORD WORD WORD WORD
///                           chooses the `protocol::Description` of every range
///     view WORD...          chooses the `protocol::ThreadView` of the next calls and accesses
///     raw WORD...           sends just these words
///
/// A word is a number, `&CELL` for a cell's address, `$CELL` for its value, `@` for the address of the fat binary, or
/// a sum of these. Lines that start with `#` are left out.
class ScriptedProgram final : public ProgramChannel {
 public:
  ScriptedProgram(std::string_view script, std::string_view fat_binary, const Arena& arena);

  void send(std::span<const std::byte> bytes) override;
  void receive(std::span<std::byte> bytes) override;
  void look_after(std::uint64_t) override {}
  void interrupt() override {}
  ExitStatus wait_for_exit() override { return {}; }
  void close() override {}
  bool has_used_much_memory() const override { return false; }

 private:
  void obey_directive();
  void play_line();
  std::uint64_t value_of(std::string_view word);
  /// Empty unless the whole range is the program's. Elsewhere it reads zeros, and writes are lost.
  std::span<char> memory_at(std::uint64_t address, std::uint64_t size);
  void store(std::uint64_t address, std::string_view bytes);

  std::string_view script_;
  std::byte* whole_arena_;
  std::string memory_;
  std::string from_device_;
  protocol::ThreadView view_{.is_alone = 1};
  std::string to_device_;
  std::uint32_t thread_ = 1;
  protocol::Description description_{.is_mapped = 1};
};

}  // namespace memlings::fuzz
