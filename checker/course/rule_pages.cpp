#include "course/rule_pages.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "course/suggestion.hpp"
#include "course/toml_table.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

namespace memlings {

std::vector<std::string> rule_names(const std::filesystem::path& home) {
  std::vector<std::string> names;
  std::error_code missing;
  for (const auto& entry : std::filesystem::directory_iterator(home / "docs" / "rules", missing)) {
    if (entry.path().extension() == ".md" && entry.path().stem() != "README") names.push_back(entry.path().stem());
  }
  std::sort(names.begin(), names.end());
  return names;
}

std::string read_rule_page(const std::filesystem::path& home, std::string typed) {
  if (const std::size_t open = typed.find('['); open != std::string::npos) {
    typed = typed.substr(open + 1, typed.find(']', open) - open - 1);
  }
  const std::vector<std::string> names = rule_names(home);
  for (const std::string& name : names) {
    if (folded_name(name) == folded_name(typed)) return read_file(home / "docs" / "rules" / (name + ".md"));
  }
  const std::string advice = did_you_mean(typed, names);
  throw UsageError(
      fmt::format("there is no rule `{}`{}", typed, advice.empty() ? "; `memlings explain` lists them" : advice));
}

void require_rule(const TomlTable& table, std::string_view key, const std::string& name,
                  const std::filesystem::path& home, const std::vector<std::string>& other_names) {
  std::vector<std::string> names = rule_names(home);
  if (names.empty()) return;
  names.insert(names.end(), other_names.begin(), other_names.end());
  if (std::find(names.begin(), names.end(), name) != names.end()) return;
  const std::string advice = did_you_mean(name, names);
  table.refuse(key, fmt::format("there is no rule {}`{}`{}", other_names.empty() ? "" : "or requirement ", name,
                                advice.empty() ? "; `memlings explain` lists the rules" : advice));
}

}  // namespace memlings
