// What `submit`, `handout` and `gradescope` share.
#pragma once
#include "cli/command_syntax.hpp"
#include "cli/session.hpp"
#include "grade/assignment.hpp"

namespace memlings::teaching {

void add_assignment_options(CommandSyntax& command, grade::AssignmentChoice& choice);

/// Throws `UsageError` unless the name ends in .zip, so that a slip of the keyboard replaces no source file.
std::filesystem::path zip_path(const std::string& typed);

/// Throws `UsageError` if a solution is missing.
grade::Assignment assignment_with_solutions(const Session& session, const grade::AssignmentChoice& choice);

/// The same for an autograder, with the skeletons that it is to score against.
grade::Assignment assignment_to_publish(const Session& session, const grade::AssignmentChoice& choice);

/// "PATH holds 3 exercises for 30 points".
Spans summary(const std::string& path, const grade::Assignment& assignment);

}  // namespace memlings::teaching
