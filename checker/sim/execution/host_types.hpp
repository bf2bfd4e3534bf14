#pragma once
#include "sim/device/host_program.hpp"

namespace memlings {

/// The type at this offset of the program's debug information. What cannot be read counts as neither array nor number.
HostType read_type(Dwarf* program, std::uint64_t entry);

/// Whether the type is one number, and no array or struct.
bool is_scalar(Dwarf* program, std::uint64_t entry);

/// The `float`s and `double`s of a type, or of one element if it is an array. Those in a union are left out.
struct FloatingMembers {
  std::uint64_t element_size = 0;
  std::vector<protocol::ByteRun> members;  ///< In order. None if the element has no size.
};

FloatingMembers read_floating_members(Dwarf* program, std::uint64_t entry);

}  // namespace memlings
