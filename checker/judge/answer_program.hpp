#pragma once
#include "judge/exercise_program.hpp"
#include "judge/reference_run.hpp"

namespace memlings {

/// An answer that is compiled and linked, beside the reference's results.
class AnswerProgram {
 public:
  AnswerProgram(const CheckSetup& setup, const AnswerSources& answer);

  /// Set if no case can run: the answer, or the exercise itself, does not build.
  const std::optional<Verdict>& refusal() const { return refusal_; }
  std::string compiler_output() const;
  /// The files that the results rest on, besides the sources.
  FileStamps dependencies() const;

  /// These three need a program that was not refused.
  const Reference& reference() const { return reference_.cases; }
  const ExerciseProgram& linked() const { return *linked_; }
  /// Runs one case within the limits that a check gives it.
  Execution run_case(std::size_t index, const Supervision& supervision = {}) const;

 private:
  std::optional<Verdict> link(const CheckSetup& setup, const AnswerSources& answer);

  std::vector<Object> answer_;
  Object driver_;
  ReferenceRun reference_;
  std::optional<ExerciseProgram> linked_;
  std::optional<Verdict> refusal_;
};

}  // namespace memlings
