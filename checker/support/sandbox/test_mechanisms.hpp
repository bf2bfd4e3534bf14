#pragma once
#include <doctest/doctest.h>

#include <cstdlib>
#include <functional>
#include <string>
#include <vector>

#include "support/capture.hpp"
#include "support/errors.hpp"
#include "support/sandbox/confinement.hpp"
#include "support/sandbox/sandbox.hpp"

namespace memlings::sandbox {

/// For tests. A mechanism that does not work on this machine is named in the test's output.
inline bool is_usable(Mechanism mechanism) {
  ::setenv("MEMLINGS_SANDBOX", std::string(name_of(mechanism)).c_str(), 1);
  bool works = false;
  try {
    works = choose_mechanism(Isolation::required, Machine::disposable) == mechanism;
  } catch (const UsageError& error) {
    MESSAGE("not tested: ", std::string(error.what()));
  }
  ::unsetenv("MEMLINGS_SANDBOX");
  return works;
}

/// Those that `grade` can use here.
inline const std::vector<Mechanism>& usable_mechanisms() {
  static const std::vector<Mechanism> usable = [] {
    std::vector found{Mechanism::bubblewrap, Mechanism::landlock};
    std::erase_if(found, std::not_fn(is_usable));
    return found;
  }();
  REQUIRE_MESSAGE(!usable.empty(), "this machine has no sandbox to test");
  return usable;
}

inline Capture run_script(Mechanism mechanism, const std::string& script, const Paths& more_readable = {}) {
  const ScratchDir scratch;
  Paths readable = compiler_paths({});
  readable.insert(readable.end(), more_readable.begin(), more_readable.end());
  ConfinedCommand confined({.arguments = {"/bin/sh", "-c", script}, .working_dir = scratch.path()},
                           {mechanism, Occupant::compiler, readable});
  return capture(confined.command());
}

}  // namespace memlings::sandbox
