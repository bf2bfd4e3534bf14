#include "classroom/policies/directory.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "classroom/text_forms.hpp"
#include "course/suggestion.hpp"

namespace memlings::classroom {
namespace {

std::string person_key(const std::string& name) {
  return name_key(plain_letters(name));
}

std::string cell_under(const char* heading, const Sheet& sheet, const SheetRow& row) {
  const std::optional<std::size_t> column = sheet.column_named(heading);
  return column ? without_added_fraction(row.cell(*column)) : "";
}

}  // namespace

const std::vector<std::string>& identity_headings() {
  static const std::vector<std::string> headings{
      "student",        "login", "login_id",     "SIS Login ID", "username",   "name",           "full name",
      "last name",      "id",    "user_id",      "SIS User ID",  "student id", "student_number", "OrgDefinedId",
      "canvas_user_id", "email", "email address"};
  return headings;
}

std::vector<std::string> names_in(const Sheet& sheet, const SheetRow& row) {
  std::vector<std::string> names;
  for (const std::string& heading : identity_headings()) {
    const std::string cell = cell_under(heading.c_str(), sheet, row);
    if (cell.empty()) continue;
    const std::string first_name = heading == "last name" ? cell_under("first name", sheet, row) : "";
    names.push_back(first_name.empty() ? cell.substr(cell.starts_with('#') ? 1 : 0) : first_name + " " + cell);
  }
  return names;
}

Directory::Directory(const Intake& intake, const std::string& title) : layout_(intake.layout) {
  const std::string prefix = squeezed(title);
  for (const Student& student : intake.students) {
    by_label_[student.label] = {&student};
    std::set<std::string> keys{person_key(student.label), person_key(student.name), person_key(student.id)};
    for (std::size_t end = 0; layout_ == Layout::folders && end < student.label.size(); ++end) {
      const bool ends_title =
          contains("-_", {&student.label[end], 1}) && squeezed(student.label.substr(0, end)) == prefix;
      if (ends_title) keys.insert(person_key(student.label.substr(end)));
    }
    for (const Member& member : student.members) {
      by_label_[member.label] = {&student, &member};
      std::vector<std::string> names = member.names;
      names.push_back(member.label);
      for (const std::string& name : names) {
        by_key_[person_key(name)].insert({&student, &member});
        keys.erase(person_key(name));
      }
      // What the platform calls the submission then means the member who handed it in.
      if (member.label != student.label) continue;
      for (const std::string& key : std::exchange(keys, {})) by_key_[key].insert({&student, &member});
    }
    keys.insert(person_key(student.group));
    for (const std::string& key : keys) by_key_[key].insert({&student});
  }
  by_key_.erase("");
}

Directory::People Directory::called(const std::string& name) const {
  // A label that was copied from grades.csv may bring its guard against formulas.
  for (const std::string& label : {name, name.substr(name.starts_with('\'') ? 1 : 0)}) {
    if (by_label_.contains(label)) return {by_label_.at(label)};
  }
  const std::size_t comma = std::min(name.find(','), name.size());
  for (const std::string& spelling : {without_added_fraction(name), name.substr(comma) + " " + name.substr(0, comma),
                                      name.substr(0, name.find('@'))}) {
    if (by_key_.contains(person_key(spelling))) return by_key_.at(person_key(spelling));
  }
  return {};
}

std::optional<Person> Directory::only_one(const People& people, const std::string& name, const Sheet& sheet,
                                          const SheetRow& row) const {
  if (people.size() > 1) {
    sheet.refuse(row, fmt::format("`{}` may be `{}` or `{}`; write it as grades.csv does", name,
                                  people.begin()->label(), std::next(people.begin())->label()));
  }
  return people.empty() ? std::nullopt : std::optional(*people.begin());
}

std::optional<Person> Directory::find(const std::string& name, const Sheet& sheet, const SheetRow& row) const {
  return only_one(called(name), name, sheet, row);
}

std::optional<Person> Directory::person_in(const Sheet& sheet, const SheetRow& row) const {
  // With the platform's own id at hand, a namesake cannot be taken for somebody who has handed nothing in.
  const std::string id = layout_ == Layout::canvas       ? cell_under("canvas_user_id", sheet, row)
                         : layout_ == Layout::blackboard ? cell_under("username", sheet, row)
                                                         : "";
  if (!id.empty()) return find(id, sheet, row);
  People fitting;
  std::string first_name;
  for (const std::string& name : names_in(sheet, row)) {
    const People people = called(name);
    if (people.empty()) continue;
    if (fitting.empty()) {
      fitting = people;
      first_name = name;
    }
    std::erase_if(fitting, [&](const Person& person) { return !people.contains(person); });
    if (fitting.empty()) sheet.refuse(row, fmt::format("`{}` and `{}` are different students", first_name, name));
  }
  return only_one(fitting, first_name, sheet, row);
}

std::string Directory::nobody_called(const std::string& name) const {
  std::vector<std::string> labels;
  labels.reserve(by_label_.size());
  for (const auto& [label, person] : by_label_) labels.push_back(label);
  return fmt::format("no student is called `{}`{}", name, did_you_mean(name, labels));
}

}  // namespace memlings::classroom
