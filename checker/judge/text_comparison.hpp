#pragma once
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/execution/execution.hpp"

namespace memlings {

/// `text` with nothing left of each line that holds one of `ignored`. The others keep their numbers.
std::string without_ignored_lines(std::string_view text, const std::vector<std::string>& ignored);

/// A `wrong-result` finding, with no place, about the first line that differs. Spacing and blank lines do not count.
std::optional<Finding> compare_texts(const Output& expected, std::string_view actual);

}  // namespace memlings
