/// @file
/// What all commands share.
#pragma once
#include <functional>
#include <string>
#include <vector>

#include "model/verdict.hpp"

namespace memlings {

constexpr int exit_passed = 0;
constexpr int exit_failed = 1;
constexpr int exit_wrong_call = 2;
constexpr int exit_no_verdict = 3;

constexpr int exit_status_of(Status status) {
  return status == Status::passed ? exit_passed : status == Status::no_verdict ? exit_no_verdict : exit_failed;
}

/// What any command may be given.
struct CommonOptions {
  std::vector<std::string> courses;
  std::vector<std::string> program_arguments;  ///< The words after `--`.
  bool as_json = false;
};

/// What a command does once the command line is read. It returns the exit status.
using Action = std::function<int()>;

/// What `memlings` does with no command, on a terminal and without one. Both return the exit status.
int watch_command(const CommonOptions& common);
int check_current_exercise(const CommonOptions& common);

/// Reads the command line and runs its command. Throws `UsageError`.
int dispatch(const std::vector<std::string>& words);

/// Thrown by the student's build of the checker for a command that only the whole one has.
struct NeedsWholeChecker {};

}  // namespace memlings
