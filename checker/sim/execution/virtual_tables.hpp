#pragma once
#include <optional>

#include "sim/device/host_program.hpp"

namespace memlings {

/// The host's table of a class's virtual functions that holds the address. Only the symbol table knows these.
std::optional<HostObject> virtual_table_at(Dwarf* program, std::uint64_t address);

}  // namespace memlings
