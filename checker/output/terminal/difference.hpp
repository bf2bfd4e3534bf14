#pragma once
#include <string_view>

#include "output/terminal/page.hpp"

namespace memlings {

/// Both texts as one listing: `-` marks the lines that only `before` has, `+` those that only `after` has. Lines that
/// differ in spacing alone count as the same. Returns whether any line is marked.
bool write_difference(Page& page, std::string_view before, std::string_view after);

}  // namespace memlings
