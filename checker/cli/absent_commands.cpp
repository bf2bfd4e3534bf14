// The student's build leaves these commands out, so that the first start is quicker. `main` then has them built.
#include "cli/common_options.hpp"

// Without CLI11's header, which would take longer than all else here.
namespace CLI {
class App;
}

namespace memlings {

Action declare_selfcheck(CLI::App&, CommonOptions&) {
  throw NeedsWholeChecker();
}

Action declare_grade(CLI::App&, CommonOptions&) {
  throw NeedsWholeChecker();
}

Action declare_handout(CLI::App&, CommonOptions&) {
  throw NeedsWholeChecker();
}

Action declare_gradescope(CLI::App&, CommonOptions&) {
  throw NeedsWholeChecker();
}

Action declare_new(CLI::App&, CommonOptions&) {
  throw NeedsWholeChecker();
}

Action declare_docs(CLI::App&, CommonOptions&) {
  throw NeedsWholeChecker();
}

}  // namespace memlings
