#pragma once
#include "classroom/intake/file_names.hpp"

namespace memlings::classroom {

/// Reads `1001-2001 - Name - Mar 1, 2026 1159 PM`, a folder for one attempt, and the same with ` - file.cu` after it.
/// The numbers are the user's or the group's, and the assignment's.
std::optional<Sender> brightspace_sender(const std::string& top_name);

}  // namespace memlings::classroom
