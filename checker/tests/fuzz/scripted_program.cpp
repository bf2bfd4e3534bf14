#include "tests/fuzz/scripted_program.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "guest/protocol/layout.hpp"

namespace memlings::fuzz {
namespace {

using namespace protocol;

constexpr std::uint64_t first_cell = 0x5000'0000'0000;
constexpr std::uint64_t cell_size = 8;
constexpr std::uint64_t cell_count = 1024;
constexpr std::uint64_t fat_binary_address = first_cell + cell_count * cell_size;
constexpr std::uint64_t memory_size = 32 << 10;
/// The program ends rather than move more at once.
constexpr std::uint64_t most_moved_bytes = 1 << 20;

template <typename Value>
std::string_view bytes_of(const Value& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

std::string_view take_until(char separator, std::string_view& text) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), taken.size() + 1));
  return taken;
}

std::uint64_t number_in(std::string_view text) {
  return std::strtoull(std::string(text).c_str(), nullptr, 0);
}

std::uint64_t address_of_cell(std::uint64_t cell) {
  return first_cell + cell % cell_count * cell_size;
}

}  // namespace

ScriptedProgram::ScriptedProgram(std::string_view script, std::string_view fat_binary, const Arena& arena)
    : script_(script), whole_arena_(arena.map(layout::arena_begin, layout::arena_size)), memory_(memory_size, '\0') {
  store(fat_binary_address, fat_binary);
}

void ScriptedProgram::send(std::span<const std::byte> bytes) {
  if (bytes.size() > most_moved_bytes) throw Hangup{};
  from_device_.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
}

void ScriptedProgram::receive(std::span<std::byte> bytes) {
  while (!from_device_.empty()) obey_directive();
  while (to_device_.size() < bytes.size()) play_line();
  to_device_.copy(reinterpret_cast<char*>(bytes.data()), bytes.size());
  to_device_.erase(0, bytes.size());
}

void ScriptedProgram::obey_directive() {
  Directive directive{};
  from_device_.erase(0, from_device_.copy(reinterpret_cast<char*>(&directive), sizeof directive));
  const Rows& rows = directive.rows;
  if (directive.kind == DirectiveKind::describe) to_device_ += bytes_of(description_);
  if (directive.kind == DirectiveKind::print) from_device_.erase(0, rows.width);
  if (directive.kind != DirectiveKind::read && directive.kind != DirectiveKind::write) return;
  if (rows.width > most_moved_bytes || rows.height > most_moved_bytes / std::max<std::uint64_t>(rows.width, 1)) {
    throw Hangup{};
  }
  for (std::uint64_t y = 0; y < rows.height; ++y) {
    const std::uint64_t address = rows.address + y * rows.pitch;
    if (directive.kind == DirectiveKind::write) {
      store(address, std::string_view(from_device_).substr(y * rows.width, rows.width));
    } else {
      const std::span<char> row = memory_at(address, rows.width);
      to_device_.append(row.begin(), row.end()).append(rows.width - row.size(), '\0');
    }
  }
  if (directive.kind == DirectiveKind::write) from_device_.erase(0, rows.width * rows.height);
}

void ScriptedProgram::play_line() {
  if (script_.empty()) throw Hangup{};
  std::string_view line = take_until('\n', script_);
  const std::string_view verb = take_until(' ', line);
  if (verb.empty() || verb.starts_with('#')) return;
  const auto next_word = [&] { return value_of(take_until(' ', line)); };

  if (verb == "set") {
    for (std::uint64_t cell = next_word(); !line.empty(); ++cell) store(address_of_cell(cell), bytes_of(next_word()));
  } else if (verb == "text") {
    const std::uint64_t address = address_of_cell(next_word());
    store(address, std::string(line) + '\0');
  } else if (verb == "access") {
    const auto kind = static_cast<HostAccessKind>(next_word());
    to_device_ += bytes_of(Request{.kind = RequestKind::accesses, .thread = thread_, .words = {1, 1}});
    to_device_ += bytes_of(CallStack{.depth = 1, .view = view_});
    to_device_ += bytes_of(LoggedAccess{next_word(), next_word(), static_cast<std::uint32_t>(next_word()), kind});
  } else if (verb == "thread") {
    thread_ = next_word();
  } else if (verb == "block") {
    description_ = {
        .is_mapped = next_word(),
        .block = {.begin = next_word(), .size = next_word(), .made_by = {static_cast<std::uint32_t>(next_word())}}};
  } else if (verb == "view") {
    const auto next_byte = [&] { return static_cast<std::uint8_t>(next_word()); };
    view_ = {next_byte(), next_byte(), next_byte(), next_byte()};
    std::generate(view_.epochs.begin(), view_.epochs.end(), next_word);
  } else if (verb == "raw") {
    while (!line.empty()) to_device_ += bytes_of(next_word());
  } else {
    Request request{.kind = RequestKind::call, .thread = thread_, .view = view_};
    verb.copy(request.name.data(), request.name.size());
    std::generate(request.words.begin(), request.words.end(), next_word);
    to_device_ += bytes_of(request);
  }
}

std::uint64_t ScriptedProgram::value_of(std::string_view word) {
  std::uint64_t sum = 0;
  while (!word.empty()) {
    const std::string_view term = take_until('+', word);
    std::uint64_t value = term == "@" ? fat_binary_address : number_in(term);
    if (term.starts_with('&') || term.starts_with('$')) value = address_of_cell(number_in(term.substr(1)));
    if (term.starts_with('$')) std::memcpy(&value, memory_at(value, cell_size).data(), cell_size);
    sum += value;
  }
  return sum;
}

std::span<char> ScriptedProgram::memory_at(std::uint64_t address, std::uint64_t size) {
  if (whole_arena_ != nullptr && layout::is_in_arena(address) && layout::is_in_arena(address + size)) {
    return {reinterpret_cast<char*>(whole_arena_ + (address - layout::arena_begin)), size};
  }
  const std::uint64_t offset = address - first_cell;
  if (offset > memory_.size() || size > memory_.size() - offset) return {};
  return {memory_.data() + offset, size};
}

void ScriptedProgram::store(std::uint64_t address, std::string_view bytes) {
  const std::span<char> target = memory_at(address, bytes.size());
  bytes.copy(target.data(), target.size());
}

}  // namespace memlings::fuzz
