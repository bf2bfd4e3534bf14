#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "course/answer_files.hpp"
#include "course/rule_pages.hpp"
#include "course/suggestion.hpp"
#include "course/toml_table.hpp"

namespace memlings {
namespace {

/// `solutions/LESSON`.
std::filesystem::path solutions_folder(const Exercise& exercise) {
  const std::filesystem::path folder = answer_folder(exercise, exercise.solution);
  return exercise.program ? (folder / "..").lexically_normal() : folder;
}

/// The lesson's exercises, so that a variant with a mistyped `exercise` is not left unproved.
std::vector<std::string> exercise_names_beside(const Exercise& exercise) {
  std::vector<std::string> names{exercise.name};
  for (const auto& entry : std::filesystem::directory_iterator(solutions_folder(exercise))) {
    const std::filesystem::path& path = entry.path();
    const bool is_solution = path.extension() == ".cu" || entry.is_directory();
    if (is_solution && path.stem() != exercise.name) names.push_back(path.stem().string());
  }
  std::sort(names.begin(), names.end());
  return names;
}

void require_known(const TomlTable& table, std::string_view key, const std::string& name,
                   const std::vector<std::string>& names) {
  if (std::find(names.begin(), names.end(), name) != names.end()) return;
  table.refuse(key, fmt::format("this lesson has no solution `{}`{}", name, did_you_mean(name, names)));
}

std::string read_expectation(const TomlTable& table, std::string_view key, const Exercise& exercise) {
  std::vector<std::string> outcomes{"passed"};
  for (const Requirement& requirement : exercise.requirements) outcomes.push_back(requirement.id);
  require_rule(table, key, table.text(key), exercise.home, outcomes);
  return table.text(key);
}

Variant read_variant(const TomlTable& table, const Exercise& exercise) {
  const Variant variant{.name = table.text("name"),
                        .expect = read_expectation(table, "expect", exercise),
                        .replacements = table.text_pairs("replace"),
                        .declared_at = table.where()};
  if (variant.replacements.empty()) table.refuse("replace", "a variant needs at least one pair in `replace`");
  for (const auto& [before, after] : variant.replacements) {
    if (before.empty()) table.refuse("replace", "the first text of a pair is empty");
  }
  return variant;
}

std::vector<HarmlessChange> read_harmless(const TomlTable& file, const Exercise& exercise,
                                          const std::vector<std::string>& names) {
  std::vector<HarmlessChange> harmless;
  for (const TomlTable& table : file.tables("harmless")) {
    table.allow_only({"exercise", "change", "why"});
    const std::vector<std::string> exercises = table.texts("exercise");
    const std::vector<std::string> changes = table.texts("change");
    for (const std::string& name : exercises) require_known(table, "exercise", name, names);
    if (changes.empty()) table.refuse("change", "`change` is missing; `selfcheck --mutants` prints its text");
    if (!exercises.empty() && std::find(exercises.begin(), exercises.end(), exercise.name) == exercises.end()) continue;
    for (const std::string& change : changes) {
      harmless.push_back({change, table.text("why"), exercises.empty(), table.where("change")});
    }
  }
  return harmless;
}

}  // namespace

Expectations load_expectations(const Exercise& exercise) {
  if (!exercise.has_solution()) {
    throw UsageError(
        fmt::format("`{}` cannot be proved without its solution, {}", exercise.name, exercise.solution.string()));
  }
  const std::filesystem::path path = solutions_folder(exercise) / "variants.toml";
  if (!exists(path)) return {};
  const TomlTable file = TomlTable::read(path);
  file.allow_only({"format", "skeleton", "variant", "harmless"});
  const std::vector<std::string> names = exercise_names_beside(exercise);

  Expectations expectations;
  if (const std::optional<TomlTable> skeletons = file.table("skeleton")) {
    for (const std::string& name : skeletons->keys()) require_known(*skeletons, name, name, names);
    if (skeletons->has(exercise.name)) expectations.skeleton = read_expectation(*skeletons, exercise.name, exercise);
    if (expectations.skeleton == "passed") skeletons->refuse(exercise.name, "a skeleton must fail");
  }

  std::set<std::string> variant_names;
  for (const TomlTable& table : file.tables("variant")) {
    table.allow_only({"exercise", "name", "expect", "replace"});
    require_known(table, "exercise", table.text("exercise"), names);
    if (table.text("exercise") != exercise.name) continue;
    const std::string& name = expectations.variants.emplace_back(read_variant(table, exercise)).name;
    if (!variant_names.insert(name).second) {
      table.refuse("name", fmt::format(R"(`{}` already has a variant "{}")", exercise.name, name));
    }
  }
  expectations.harmless = read_harmless(file, exercise, names);
  return expectations;
}

}  // namespace memlings
