#pragma once
#include "judge/exercise_program.hpp"
#include "judge/reference.hpp"

namespace memlings {

struct ReferenceRun {
  Reference cases;
  FileStamps dependencies;
  std::string failure;  ///< If set: why the exercise cannot judge anyone.
};

/// Changes with all that the reference's results rest on, apart from `ReferenceRun::dependencies`.
std::string reference_key(const CheckSetup& setup);

/// Builds the reference solution and runs every case, unless the cache has the results.
ReferenceRun run_reference(const CheckSetup& setup);

/// The run that shows whether a case's result, which took `plain_work`, came from its kernels.
CaseRun scrambled_run(Scramble scramble, std::uint64_t plain_work);

}  // namespace memlings
