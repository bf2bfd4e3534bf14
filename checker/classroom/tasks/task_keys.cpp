#include "classroom/tasks/task_keys.hpp"

#include <fmt/core.h>

#include "support/text.hpp"

namespace memlings::classroom {

void read_task_keys(const TomlTable& file, Assignment& assignment) {
  constexpr std::size_t shortest_secret = 16;
  assignment.secret = file.text_or("secret", "");
  if (file.has("secret") && assignment.secret.size() < shortest_secret) {
    file.refuse("secret",
                fmt::format("`secret` needs {} characters or more, or students could guess it", shortest_secret));
  }
  const std::optional<TomlTable> students = file.table("students");
  if (!students) return;
  for (const std::string& id : students->keys()) assignment.students[id] = students->texts(id);
}

std::string task_keys_toml(const Assignment& assignment) {
  if (assignment.secret.empty()) return {};
  std::string text = fmt::format("secret = {}\n", toml_string(assignment.secret));
  for (auto [id, names] : assignment.students) {
    for (std::string& name : names) name = toml_string(name);
    text += fmt::format("students.{} = [{}]\n", toml_string(id), joined(names, ", "));
  }
  return text;
}

}  // namespace memlings::classroom
