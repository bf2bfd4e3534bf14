#pragma once
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "model/verdict.hpp"
#include "support/files.hpp"

namespace memlings::classroom {

/// One distinct answer to one exercise.
struct CheckTask {
  std::string exercise;
  std::string conditions;  ///< A fingerprint of all else that its verdict rests on: driver, reference, seed, checker.
  std::string answer;      ///< From `ResultsFolder::keep_answer`.

  std::string name() const { return exercise + "." + conditions + "." + answer; }
};

/// A student's points as text, by exercise.
using ScoreTable = std::map<std::string, std::map<std::string, std::string>>;

/// `--out`, and what its `state/` remembers between runs. Each file is written in one step, so a run may be killed at
/// any moment. Const members are safe to call from several threads and processes.
class ResultsFolder {
 public:
  static constexpr char assignment_name[] = "state/assignment.toml";

  explicit ResultsFolder(std::filesystem::path root) : root_(std::move(root)) {}

  /// Makes the folder, keeps other graders out of it, and returns the class's seed: `chosen`, else the recorded one,
  /// else a fresh one. Throws `UsageError` if it is in use, a newer version's, or holds files that would be lost.
  std::uint64_t open(std::optional<std::uint64_t> chosen_seed);

  const std::filesystem::path& root() const { return root_; }
  std::filesystem::path state() const { return root_ / "state"; }
  std::filesystem::path assignment_file() const { return root_ / assignment_name; }

  /// Returns a name that stands for just this text.
  std::string keep_answer(const std::string& text) const;
  bool has_answer(const std::string& text) const;
  std::string answer_text(const std::string& answer) const;

  bool has_verdict(const CheckTask& task) const;
  /// Nothing if it is missing or damaged.
  std::optional<Verdict> verdict(const CheckTask& task) const;
  void keep_verdict(const CheckTask& task, const Verdict& verdict) const;
  void forget_verdict(const CheckTask& task) const;

  /// What `keep_record` was given: nothing if it is missing, and "" if it is damaged.
  std::optional<std::string> record(const std::string& name) const;
  void keep_record(const std::string& name, const std::string& bytes) const;
  /// Throws `UsageError` for a damaged record, with what a person must do before going on without it.
  [[noreturn]] void refuse_record(const std::string& name, std::string_view precaution) const;

  /// Those of the last run that finished.
  ScoreTable scores() const;
  void keep_scores(const ScoreTable& scores) const;

 private:
  std::filesystem::path verdict_file(const CheckTask& task) const { return state() / "verdicts" / task.name(); }

  std::filesystem::path root_;
  FileDescriptor lock_;
};

}  // namespace memlings::classroom
