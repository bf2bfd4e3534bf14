#include "classroom/platforms/gradescope_json.hpp"

#include <fmt/core.h>

#include "output/json/json.hpp"

namespace memlings::classroom {
namespace {

std::string test_json(const TestResult& result) {
  const Score& score = result.score;
  const std::string output =
      fmt::format("{}{}\n\n{}", score.is_settled ? "" : "NOT GRADED: ", score.explanation, result.feedback);
  return fmt::format(R"(  {{"name": {}, "score": {}, "max_score": {}, "status": "{}", "tags": [{}], "output": {}}})",
                     json_string(result.exercise->name + (score.is_settled ? "" : " (NOT GRADED)")),
                     points_text(score.points), result.exercise->points, result.passed ? "passed" : "failed",
                     score.is_settled ? "" : R"("no-verdict")", json_string(output));
}

}  // namespace

std::string results_json(const std::vector<TestResult>& results, const std::string& remarks, std::uint64_t seed,
                         double seconds) {
  std::string tests;
  std::string open_names;
  double total = 0;
  for (const TestResult& result : results) {
    tests += (tests.empty() ? "" : ",\n") + test_json(result);
    total += result.score.points;
    if (!result.score.is_settled) open_names += (open_names.empty() ? "" : ", ") + json_string(result.exercise->name);
  }
  const std::string alarm =
      open_names.empty()
          ? ""
          : fmt::format("NOT GRADED: {}. The score is not final; please tell your instructor.\n", open_names);
  // Gradescope's default format is HTML, in which `<<<` and `<float>` would vanish.
  // A hidden test would hide the student's total too, so what only the staff may see goes to standard output.
  return fmt::format(R"({{"score": {}, "execution_time": {:.0f}, "output": {},
 "output_format": "text", "test_output_format": "text", "test_name_format": "text",
 "visibility": "visible", "stdout_visibility": "hidden",
 "extra_data": {{"format": 1, "seed": "{}", "no_verdict": [{}]}},
 "tests": [
{}
]}}
)",
                     points_text(total), seconds, json_string(alarm + remarks), seed, open_names, tests);
}

}  // namespace memlings::classroom
