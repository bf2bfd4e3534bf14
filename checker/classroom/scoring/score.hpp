#pragma once
#include <string>

#include "classroom/scoring/rubric.hpp"
#include "model/verdict.hpp"

namespace memlings::classroom {

struct Score {
  double points = 0;        ///< Rounded to hundredths.
  bool is_settled = true;   ///< False if the tool's own limit kept some of the answer from being judged.
  std::string explanation;  ///< For the student. Partial credit has a line for each step, and the lines add up.
  bool has_passed = false;  ///< It fails nothing, unless a requirement that is a bonus.
};

/// Turns a verdict into points, as `docs/scores.md` states. `skeleton` is the verdict on the exercise's
/// `original_skeleton` with the same seed. It is read only if `verdict.status` is `failed`.
Score score_of(const Verdict& verdict, const Verdict& skeleton, int possible_points, const Rubric& rubric);

double rounded_points(double points);

/// "10", "7.5", "3.33".
std::string points_text(double points);

/// A line of an explanation: "meets this: +2".
std::string step_text(const std::string& reason, double points);

}  // namespace memlings::classroom
