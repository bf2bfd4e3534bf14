#pragma once
#include <map>
#include <string>
#include <vector>

#include "classroom/results/results_folder.hpp"

namespace memlings::classroom {

/// The scores that earlier uploads held. Only those may be replaced in a gradebook; any other is a person's.
/// `cell` names a place in the gradebook, and scores are spelled by `points_text`.
struct UploadHistory {
  std::map<std::string, std::vector<std::string>> scores_by_cell;
  /// By student, the total in the last upload of a memlings that kept no history.
  std::map<std::string, std::string> unrecorded_totals;

  static constexpr char record_name[] = "uploads";

  /// Empty if the record is damaged, which only holds more scores back.
  static UploadHistory read(const ResultsFolder& results);
  void keep(const ResultsFolder& results) const;

  /// `export_print` is the fingerprint of the exported gradebook in which `score` was found.
  bool has_written(const std::string& cell, const std::string& score, const std::string& export_print) const;
  void note(const std::string& cell, const std::string& score, const std::string& replaced,
            const std::string& export_print);
};

}  // namespace memlings::classroom
