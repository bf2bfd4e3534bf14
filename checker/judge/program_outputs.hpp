// The files around one case of a whole program: what it starts with, and what it leaves.
#pragma once
#include "course/program.hpp"
#include "sim/execution/execution.hpp"

namespace memlings {

/// Copies the case's data into `request.working_dir`, and tells `request` how much that is.
void lay_out_data(const ProgramCase& chosen, ExecutionRequest& request);

/// The case's standard input, in a file of its own that no path leads to.
FileDescriptor open_input(const ProgramCase& chosen);

/// What `execution` printed and wrote, as a driver would hand it over. The standard output has the empty name.
/// The case has run to its end if the program exited with the status that it names, which then counts as 0.
void collect_outputs(const ProgramCase& chosen, const std::filesystem::path& working_dir, Execution& execution);

/// The reference's `outputs`, with those of the case's `expected` files in their place.
std::vector<Output> with_expected_files(const ProgramCase& chosen, std::vector<Output> outputs);

/// The first of the case's output files that `outputs` lack, or nothing.
std::string first_missing_output(const ProgramCase& chosen, const std::vector<Output>& outputs);

/// The case without the places of its files, so that it is the same in a handout.
std::string settings_of(const ProgramCase& chosen);

}  // namespace memlings
