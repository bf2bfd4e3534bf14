#pragma once
#include <string>
#include <vector>

namespace memlings::classroom {

/// A cell for the worksheet's "Feedback comments": what `present` holds, and then `lines` in place of those that an
/// earlier upload added, unless a person has changed these. Moodle exports the cell as text, and imports it as HTML.
std::string with_moodle_comment(const std::string& present, const std::vector<std::string>& lines);

}  // namespace memlings::classroom
