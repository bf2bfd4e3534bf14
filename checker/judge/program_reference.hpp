// What the reference of a whole program needs beyond that of an ordinary exercise.
#pragma once
#include "judge/exercise_program.hpp"
#include "judge/reference.hpp"

namespace memlings {

/// Changes with the cases, their files and the skeleton, which stands in for files that an answer lacks.
std::string program_key(const CheckSetup& setup);

/// Why the reference's `execution` of a case cannot judge others, or nothing: it lacks an output file, or prints what a
/// right answer would not, such as a time.
std::string fault_of_outputs(const CheckSetup& setup, const ExerciseProgram& program, std::size_t index,
                             const Execution& execution);

/// One word that covers the cases, the given code and the data that they name, and is the same in a handout.
std::string program_checksum(const Exercise& exercise);
/// Throws `UsageError`, which names what has changed, unless the program still has this checksum.
void require_unchanged_program(const Exercise& exercise, const std::string& checksum);

}  // namespace memlings
