#pragma once
#include <cstdint>
#include <string>
#include <vector>

#include "classroom/scoring/score.hpp"
#include "course/exercise.hpp"

namespace memlings::classroom {

/// One exercise: a "test", in Gradescope's words. The student sees all of it.
struct TestResult {
  const Exercise* exercise = nullptr;
  Score score;
  bool passed = false;
  std::string feedback;
};

/// The text of Gradescope's `results.json`.
std::string results_json(const std::vector<TestResult>& results, const std::string& remarks, std::uint64_t seed,
                         double seconds);

}  // namespace memlings::classroom
