// What the program asks about its own variables, which only the debug information knows.
#include "guest/protocol/poison.hpp"
#include "sim/device/call.hpp"

namespace memlings {
namespace {

/// The first access after an index beyond its array's length.
struct StrayAccess {
  std::uint64_t address = 0;
  std::uint64_t size = 0;
  bool is_write = false;
  std::int64_t index = 0;

  std::uint64_t start_of_array(std::uint64_t element_size) const {
    return address - static_cast<std::uint64_t>(index) * element_size;
  }
};

/// An index that stays within a table may be followed by an access to something else that lies beside the table: the
/// index may only form an address, and the copy of a whole struct is written before it is read.
bool may_be_unrelated(const StrayAccess& access, const HostObject& variable, const HostType& type,
                      const HostType::Array& array) {
  if (array.element_size == 0) return true;
  const auto elements = static_cast<std::int64_t>(variable.size / array.element_size);
  const auto length = static_cast<std::int64_t>(array.length);
  if (access.index >= elements || access.index < length - elements) return false;
  // g++ tells of an index that equals the length only if it is used for an access.
  if (access.index != length && access.index != -1) return true;
  const bool may_be_a_struct = access.size > sizeof(int) && access.size != type.number_size;
  return access.is_write && access.size == array.element_size && may_be_a_struct;
}

/// The host is about to touch `size` bytes, right after an index on `line` beyond its array's `length`, which is 0 if
/// it is variable. That is no mistake within one variable, as when a table is indexed through its first row; the
/// program is then told the variable's bounds.
void stray_index(Call& call, Pointer pointer, std::uint64_t size, bool is_write, std::int64_t index,
                 std::uint64_t length, int line, Out<std::array<std::uint64_t, 2>> harmless) {
  if (call.context.sources[call.site.place].line != line) return;
  HostProgram& host = call.context.host;
  const StrayAccess access{pointer.address, size, is_write, index};
  std::optional<HostObject> overrun;
  for (const HostFrame& frame : host.frames()) {
    for (const HostObject& array : frame.arrays_of_variable_length) {
      if (length == 0 && access.start_of_array(array.size) - call.get<std::uint64_t>({array.address}) < array.size)
        overrun = array;
    }
    for (const HostObject& variable : frame.variables) {
      const HostType type = host.type_of(variable);
      for (const HostType::Array& array : type.arrays) {
        if (array.length != length || !variable.holds(access.start_of_array(array.element_size), 1)) continue;
        if (variable.holds(pointer.address, size))
          return call.put(harmless, {variable.address, variable.address + variable.size});
        if (!may_be_unrelated(access, variable, type, array)) overrun = variable;
      }
    }
  }
  if (!overrun) return;
  call.context.observers.tell(&Observer::on_array_overrun, ArrayOverrun{call.site, is_write, index, length, *overrun});
}

/// The compiler's own `memset` has the line of the variable's declaration, and is the first to fill the whole of it.
bool is_compilers_fill(const Call& call, const HostObject& local, std::uint64_t size) {
  constexpr std::uint64_t largest_fill_without_call = 8192;
  return local.place == call.site.place && size == local.size && size > largest_fill_without_call &&
         call.get<std::uint32_t>({local.address + size / 2}) != pattern_of_locals * 0x0101'0101U;
}

/// A `memset` is about to store the pattern of fresh locals.
void pattern_fill(Call& call, Pointer pointer, std::uint64_t size) {
  const std::span stack = call.context.host.stack();
  const bool is_in_stack =
      !stack.empty() && pointer.address >= stack.front().stack_pointer && pointer.address < stack.back().stack_pointer;
  const std::optional<HostObject> local = call.context.host.local_at(pointer.address);
  const bool is_compilers = local ? is_compilers_fill(call, *local, size) : is_in_stack;
  if (!is_compilers) call.context.stores_pattern_of_locals = true;
}

constexpr CallRow host_variable_rows[] = {
    {"memlingsStrayIndex", typed<stray_index>, true, true},
    {"memlingsPatternFill", typed<pattern_fill>, true, true},
};

}  // namespace

std::span<const CallRow> host_variable_calls() {
  return host_variable_rows;
}

}  // namespace memlings
