#pragma once
#include <string>
#include <string_view>

namespace memlings {

/// Without padding or line ends.
std::string to_base64(std::string_view bytes);
/// The reverse. It checks nothing: what is no digit counts as zero.
std::string from_base64(std::string_view text);

}  // namespace memlings
