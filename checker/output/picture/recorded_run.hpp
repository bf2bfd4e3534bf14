#pragma once
#include "compile/snapshot.hpp"
#include "judge/judge.hpp"
#include "output/picture/recording.hpp"

namespace memlings::picture {

/// A run to make pictures of.
struct RecordedRun {
  std::string title;
  std::string case_name;  ///< Of an exercise.
  Snapshot sources;       ///< The user's. Lines of other files are not shown.
  Recording recording;    ///< Empty if nothing ran.
};

/// Completes the record of a program that was run with `record_into(run.recording)`.
void describe_program(RecordedRun& run, const Installation& installation, const RunRequest& request);

/// Runs the first case that failed in `verdict`, or else the first, once more.
RecordedRun record_case(const Installation& installation, const Exercise& exercise, const CheckRequest& request,
                        const Verdict& verdict);

}  // namespace memlings::picture
