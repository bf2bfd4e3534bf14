#include "cli/console_session.hpp"

#include <fmt/core.h>

#include "cli/configuration.hpp"
#include "cli/console.hpp"
#include "cli/interruption.hpp"

namespace memlings {

Session open_session(const CommonOptions& common) {
  return {locate_installation(), common.courses, warn};
}

void repair_progress(Session& session) {
  StatusLine status;
  session.repair_progress(interrupted(), [&](std::size_t checked, std::size_t total) {
    status.show({{fmt::format("rebuilding your progress: {}/{}", checked, total)}});
  });
}

}  // namespace memlings
