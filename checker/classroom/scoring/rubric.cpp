#include "classroom/scoring/rubric.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "course/rule_pages.hpp"
#include "course/suggestion.hpp"
#include "model/limits.hpp"
#include "support/text.hpp"

namespace memlings::classroom {
namespace {

/// Adds the numbers of the table `key`. `check_name` is given that table and each of its keys.
void read_amounts(const TomlTable& parent, const char* key, double most, Rubric::Amounts& amounts, auto check_name) {
  const std::optional<TomlTable> table = parent.table(key);
  if (!table) return;
  for (const std::string& name : table->keys()) {
    check_name(*table, name);
    amounts[name] = table->number(name).value_or(0);
    if (amounts[name] > most) table->refuse(name, fmt::format("`{}` must be from 0 to {}", name, most));
  }
}

void read_deductions(const TomlTable& table, const std::filesystem::path& home, Rubric& rubric) {
  const auto is_rule = [&](const TomlTable& rules, const std::string& name) { require_rule(rules, name, name, home); };
  read_amounts(table, "deductions", 100, rubric.deductions, is_rule);
  read_amounts(table, "warning_deductions", 100, rubric.warning_deductions, is_rule);
}

void read_exercise_rubric(const TomlTable& table, const Exercise& exercise, Rubric& rubric) {
  table.allow_only(
      {"case_percent", "cases", "requirements", "gates", "bonus", "extra_credit", "deductions", "warning_deductions"});
  rubric.case_percent = read_case_percent(table, rubric.case_percent);
  rubric.is_extra_credit = table.flag("extra_credit");
  read_deductions(table, exercise.home, rubric);

  std::vector<std::string> ids;
  ids.reserve(exercise.requirements.size());
  for (const Requirement& requirement : exercise.requirements) ids.push_back(requirement.id);
  for (const std::string& gate : table.texts("gates")) {
    rubric.gates.insert(gate);
    if (std::ranges::count(ids, gate) == 0) rubric.named_cases[gate] = table.where("gates");
  }
  const auto is_free_requirement = [&](const TomlTable& amounts, const std::string& id) {
    if (std::ranges::count(ids, id) == 0) {
      amounts.refuse(id, fmt::format("{} has no requirement `{}`; it has {}", exercise.name, id,
                                     ids.empty() ? "none" : "`" + joined(ids, "`, `") + "`"));
    }
    if (rubric.gates.contains(id) || rubric.requirement_weights.contains(id)) {
      amounts.refuse(id, fmt::format("`{}` can stand under only one of `gates`, `requirements` and `bonus`", id));
    }
  };
  constexpr auto most = static_cast<double>(limit::assignment_points);
  read_amounts(table, "requirements", most, rubric.requirement_weights, is_free_requirement);
  read_amounts(table, "bonus", most, rubric.bonus, is_free_requirement);
  read_amounts(table, "cases", most, rubric.case_weights, [&](const TomlTable& cases, const std::string& name) {
    if (cases.number(name) == 0) cases.refuse(name, "a case must weigh more than 0, as a wrong result always costs");
    rubric.named_cases[name] = cases.where(name);
  });
}

}  // namespace

double Rubric::bonus_points() const {
  double sum = 0;
  for (const auto& [id, points] : bonus) sum += points;
  return sum;
}

const std::vector<std::string>& rubric_keys() {
  static const std::vector<std::string> keys{"rubric", "deductions", "warning_deductions"};
  return keys;
}

std::map<std::string, Rubric> read_rubrics(const TomlTable& file, const std::vector<Exercise>& exercises) {
  Rubric common{read_case_percent(file, default_case_percent)};
  read_deductions(file, exercises.front().home, common);
  std::map<std::string, Rubric> rubrics;
  for (const Exercise& exercise : exercises) {
    rubrics.emplace(exercise.name, common).first->second.forbidden_warnings = exercise.forbidden_warnings;
  }
  const std::optional<TomlTable> tables = file.table("rubric");
  if (!tables) return rubrics;
  for (const std::string& name : tables->keys()) {
    const Exercise& exercise = exercises[exercise_index(*tables, name, exercises)];
    if (const auto table = tables->table(name)) read_exercise_rubric(*table, exercise, rubrics.at(exercise.name));
  }
  return rubrics;
}

int read_case_percent(const TomlTable& table, int fallback) {
  const std::uint64_t percent = table.whole_number("case_percent").value_or(fallback);
  if (percent > 100) table.refuse("case_percent", "`case_percent` must be from 0 to 100");
  return static_cast<int>(percent);
}

std::size_t exercise_index(const TomlTable& table, const std::string& key, const std::vector<Exercise>& exercises) {
  std::vector<std::string> names;
  for (const Exercise& exercise : exercises) {
    if (exercise.name == folded_name(key)) return names.size();
    names.push_back(exercise.name);
  }
  table.refuse(key, fmt::format("`{}` is no exercise of this assignment{}", key, did_you_mean(key, names)));
}

}  // namespace memlings::classroom
