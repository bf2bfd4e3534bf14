// What `submit`, `handout` and `gradescope` share.
#pragma once
#include "classroom/assignment.hpp"
#include "cli/commands.hpp"
#include "cli/console_session.hpp"

namespace memlings::classroom {

void add_assignment_options(CLI::App& command, AssignmentChoice& choice);

void add_roster_option(CLI::App& command, std::string& roster);

/// Throws `UsageError` unless the name ends in .zip, so that a slip of the keyboard replaces no source file.
std::filesystem::path zip_path(const std::string& typed);

/// Throws `UsageError` if a solution is missing.
Assignment assignment_with_solutions(const Session& session, const AssignmentChoice& choice);

/// The same for an autograder, with the skeletons that it is to score against.
Assignment assignment_to_publish(const Session& session, const AssignmentChoice& choice);

/// "PATH holds 3 exercises for 30 points".
Spans summary(const std::string& path, const Assignment& assignment);

}  // namespace memlings::classroom
