#pragma once
#include "cli/commands.hpp"
#include "output/picture/recorded_run.hpp"

namespace memlings {

/// `--html` and `--trace`: pictures of a run, after its verdict.
class PictureStep {
 public:
  void add_options(CLI::App& command);
  bool is_wanted() const { return !html_.empty() || !trace_.empty(); }

  /// Writes the files, and names them in a section of the verdict.
  void write(const picture::RecordedRun& run, Verdict& verdict) const;

 private:
  std::filesystem::path html_;
  std::filesystem::path trace_;
};

}  // namespace memlings
