#include "classroom/results/upload_history.hpp"

#include <algorithm>

#include "support/record.hpp"

namespace memlings::classroom {
namespace {

std::string score_in_export(const std::string& score, const std::string& export_print) {
  return score + " in " + export_print;
}

}  // namespace

UploadHistory UploadHistory::read(const ResultsFolder& results) {
  UploadHistory history;
  const bool is_sound =
      from_record(results.record(record_name).value_or(""), history.scores_by_cell, history.unrecorded_totals);
  return is_sound ? history : UploadHistory();
}

void UploadHistory::keep(const ResultsFolder& results) const {
  results.keep_record(record_name, to_record(scores_by_cell, unrecorded_totals));
}

bool UploadHistory::has_written(const std::string& cell, const std::string& score,
                                const std::string& export_print) const {
  if (!scores_by_cell.contains(cell)) return false;
  const std::vector<std::string>& scores = scores_by_cell.at(cell);
  return std::any_of(scores.begin(), scores.end(), [&](const std::string& written) {
    return written == score || written == score_in_export(score, export_print);
  });
}

void UploadHistory::note(const std::string& cell, const std::string& score, const std::string& replaced,
                         const std::string& export_print) {
  std::vector<std::string>& scores = scores_by_cell[cell];
  // Once an export has shown a score of ours, an earlier one can only have come back by a person's hand.
  if (const auto shown = std::find(scores.begin(), scores.end(), replaced); shown != scores.end()) {
    scores.erase(scores.begin(), shown);
  }
  // A 0 is also what a person enters for misconduct. So once ours was raised, it is ours in that one export alone.
  std::erase(scores, "0");
  if (replaced == "0" && !has_written(cell, replaced, export_print)) {
    scores.push_back(score_in_export(replaced, export_print));
  }
  std::erase(scores, score);
  scores.push_back(score);
}

}  // namespace memlings::classroom
