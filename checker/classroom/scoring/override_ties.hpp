#pragma once
#include "classroom/scoring/overrides.hpp"

namespace memlings::classroom {

/// By exercise, the `HandedIn::answer` that was checked, or "" if none was. `ungraded_files` stands for the rest.
using SubmissionPrints = std::map<std::string, std::string>;

/// Which submission each override was written for: the one that the results showed when its row was added or changed.
struct OverrideTies {
  struct Tie {
    double points = 0;
    std::string reason;  ///< That of a relative override starts with a line that has its `text`.
    SubmissionPrints submission;
  };

  std::map<std::string, SubmissionPrints> shown;           ///< By student, in the last run that had them and finished.
  std::map<std::string, std::map<std::string, Tie>> ties;  ///< As `Overrides`.

  static constexpr char record_name[] = "overrides";

  /// Throws `UsageError` if the record is damaged.
  static OverrideTies read(const ResultsFolder& results);
  void keep(const ResultsFolder& results) const;

  /// Throws `UsageError` for a row that read "+2" in the last run, and now "2": a spreadsheet drops that sign.
  void refuse_lost_signs(const Overrides& overrides) const;

  /// Sets `is_outdated` in `overrides`, and becomes what to keep once this run has written its results.
  void apply(Overrides& overrides, const Intake& intake, const Assignment& assignment);
};

}  // namespace memlings::classroom
