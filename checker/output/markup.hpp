#pragma once
#include <string>
#include <string_view>

namespace memlings {

/// Safe as text and as an attribute's value in double quotes, in HTML and in XML. Control characters other than the
/// newline, and bytes that are not UTF-8, become visible escapes.
std::string markup_text(std::string_view text);

}  // namespace memlings
