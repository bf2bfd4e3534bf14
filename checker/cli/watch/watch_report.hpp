#pragma once
#include <string>

#include "judge/session.hpp"

namespace memlings {

/// Writes the report on `answer` into the workspace, and opens it where there is a desktop. Returns what to tell.
std::string show_report(const Session& session, const Answer& answer);

}  // namespace memlings
