#include "grade/upload_history.hpp"

#include <algorithm>

#include "compile/record.hpp"

namespace memlings::grade {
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
  // A person may enter an earlier score of ours again, as a penalty. So one that an export has shown, and that is now
  // replaced, is ours in that export alone, and those before it not at all.
  if (const auto shown = std::find(scores.begin(), scores.end(), replaced); shown != scores.end()) {
    *shown = score_in_export(replaced, export_print);
    scores.erase(scores.begin(), shown);
  }
  std::erase(scores, "0");  // That is also what misconduct gets.
  std::erase(scores, score);
  scores.push_back(score);
}

}  // namespace memlings::grade
