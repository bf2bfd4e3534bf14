// Each target gives any bytes to one parser and to what follows it. It returns the product's refusal, or "" if the
// input was accepted. Whatever it throws is a fault.
#pragma once
#include <stdexcept>
#include <string>
#include <string_view>

namespace memlings::fuzz {

/// A module, or without `.version` the body of a kernel. Its kernels are decoded, and run for a moment.
std::string ptx_target(std::string_view input);
/// A fat binary. A program registers it and launches its kernel `test`, while all rules watch.
std::string fat_binary_target(std::string_view input);
/// The script of a `ScriptedProgram`. A finding counts as a refusal.
std::string protocol_target(std::string_view input);
/// The paths in a class's zip, one a line.
std::string names_target(std::string_view input);
/// A table, read as a gradebook and as overrides.
std::string sheets_target(std::string_view input);

/// States what must hold for every input.
inline void insist(bool holds, const char* promise) {
  if (!holds) throw std::logic_error(std::string("broken promise: ") + promise);
}

}  // namespace memlings::fuzz
