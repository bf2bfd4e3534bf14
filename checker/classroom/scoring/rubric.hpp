#pragma once
#include <map>
#include <set>
#include <string>
#include <vector>

#include "course/exercise.hpp"
#include "course/toml_table.hpp"

namespace memlings::classroom {

constexpr int default_case_percent = 60;

/// How one exercise's verdict becomes points. `docs/scores.md` describes the keys, and the scores without any.
struct Rubric {
  using Amounts = std::map<std::string, double>;

  int case_percent = default_case_percent;  ///< Of the exercise's points; its requirements share the rest.
  Amounts case_weights;                     ///< By name; any other case weighs 1.
  Amounts requirement_weights;              ///< By id; likewise.
  Amounts bonus;                            ///< Points, by a requirement's id.
  Amounts deductions;                       ///< Percent, by rule.
  Amounts warning_deductions;
  std::set<std::string> gates;  ///< Ids of requirements, and names of cases.
  bool is_extra_credit = false;
  std::vector<std::string> forbidden_warnings;  ///< The exercise's.
  /// Only a compiled driver tells whether these are cases.
  std::map<std::string, SourceLine> named_cases;

  double bonus_points() const;
};

/// The keys of an assignment file that `read_rubrics` reads, besides `case_percent`.
const std::vector<std::string>& rubric_keys();

/// One for each exercise, by its name. Throws `UsageError` with the line.
std::map<std::string, Rubric> read_rubrics(const TomlTable& file, const std::vector<Exercise>& exercises);

/// The `case_percent` of `table`.
int read_case_percent(const TomlTable& table, int fallback);

/// The place in `exercises` of the one that a `key` of `table` names.
std::size_t exercise_index(const TomlTable& table, const std::string& key, const std::vector<Exercise>& exercises);

}  // namespace memlings::classroom
