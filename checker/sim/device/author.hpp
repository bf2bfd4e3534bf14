#pragma once
#include <cstdint>
#include <string>

#include "model/source_map.hpp"

namespace memlings {

/// Who wrote a piece of the program. `sim/rules/exemptions.cpp` says what follows from that.
enum class Author : std::uint8_t { student, driver, thrust_or_cub, libcudacxx, other_library };

/// By its path. Only the symbolizer knows the driver's file, which passes for the student's here.
Author author_of(const std::string& file, const SourceMap& sources);
/// An unknown line is taken for the student's.
Author author_of(Place place, const SourceMap& sources);

}  // namespace memlings
