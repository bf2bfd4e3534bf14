#pragma once
#include <string>
#include <string_view>

#include "support/text.hpp"

namespace memlings {

bool is_name_character(char character);

/// C++ source with spaces in place of its comments and its literals' contents. Every other byte keeps its place.
/// A quote that its line does not close starts no literal.
std::string code_only(std::string_view source);

}  // namespace memlings
