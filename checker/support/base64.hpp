#pragma once
#include <optional>
#include <string>
#include <string_view>

namespace memlings {

/// Without padding or line ends.
std::string to_base64(std::string_view bytes);
/// The reverse. Nothing if `text` is not base64.
std::optional<std::string> from_base64(std::string_view text);

}  // namespace memlings
