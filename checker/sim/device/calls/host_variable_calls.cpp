// What the program asks about its own variables, which only the debug information knows.
#include "sim/device/call.hpp"

namespace memlings {
namespace {

/// The host is about to touch `size` bytes, right after an index beyond its array's `length`, which is 0 if it is
/// variable. That is no mistake within one variable, as when a table is indexed through its first row; the program is
/// then told the variable's bounds.
void stray_index(Call& call, Pointer pointer, std::uint64_t size, bool is_write, std::int64_t index,
                 std::uint64_t length, Out<std::array<std::uint64_t, 2>> harmless) {
  HostProgram& host = call.context.host;
  const std::uint64_t stride_count = static_cast<std::uint64_t>(index);
  std::optional<HostObject> overrun;
  for (const HostFrame& frame : host.frames()) {
    for (const HostObject& array : frame.arrays_of_variable_length) {
      const std::uint64_t element = call.get<std::uint64_t>({array.address}) + stride_count * array.size;
      if (length == 0 && pointer.address - element < array.size) overrun = array;
    }
    for (const HostObject& variable : frame.variables) {
      const auto is_the_array = [&](const HostType::Array& array) {
        return array.length == length && variable.holds(pointer.address - stride_count * array.element_size, 1);
      };
      const HostType type = host.type_of(variable);
      if (std::none_of(type.arrays.begin(), type.arrays.end(), is_the_array)) continue;
      if (variable.holds(pointer.address, size))
        return call.put(harmless, {variable.address, variable.address + variable.size});
      overrun = variable;
    }
  }
  if (!overrun) return;
  call.context.observers.tell(&Observer::on_array_overrun, ArrayOverrun{call.site, is_write, index, length, *overrun});
}

/// A `memset` stores the pattern of fresh locals. The compiler's own has the line of the variable's declaration.
void pattern_fill(Call& call, Pointer pointer) {
  const std::span stack = call.context.host.stack();
  const bool is_in_stack =
      !stack.empty() && pointer.address >= stack.front().stack_pointer && pointer.address < stack.back().stack_pointer;
  const std::optional<HostObject> local = call.context.host.local_at(pointer.address);
  const bool is_compilers = local ? local->place == call.site.place : is_in_stack;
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
