/// @file
/// A `Session` that speaks on the console, and stops at Ctrl-C.
#pragma once
#include "cli/common_options.hpp"
#include "judge/session.hpp"

namespace memlings {

Session open_session(const CommonOptions& common);

/// `Session::repair_progress`, with a status line.
void repair_progress(Session& session);

}  // namespace memlings
