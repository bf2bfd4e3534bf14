#include "classroom/policies/groups.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "classroom/policies/directory.hpp"
#include "classroom/text_forms.hpp"

namespace memlings::classroom {
namespace {

const std::vector<std::string>& group_headings() {
  static const std::vector<std::string> headings{"group", "group_name", "team", "groups", "Group Code"};
  return headings;
}

struct Group {
  std::string name;
  const SheetRow* first_row = nullptr;
  std::vector<Member> members;
  std::vector<const Student*> submissions;
};

/// Blackboard makes a group's code of its name, with this for each space.
std::string group_name_in(std::string cell) {
  constexpr std::string_view space = "_gc_";
  for (std::size_t at = cell.find(space); at != not_found; at = cell.find(space)) cell.replace(at, space.size(), " ");
  return without_added_fraction(cell);
}

bool is_named_after(const Student& student, const std::string& group, Layout layout, const std::string& title) {
  // Blackboard has the group's name in the username's place, where a start that all share passes for the title's end.
  const bool is_blackboards = layout == Layout::blackboard;
  const std::string spelled = name_key(plain_letters(is_blackboards ? student.label : student.name));
  const auto fits = [&](const std::string& name) {
    return !spelled.empty() && name_key(plain_letters(name)) == spelled;
  };
  // Canvas drops the spaces between two numbers too.
  if (layout == Layout::canvas && squeezed(student.name) == squeezed(group)) return true;
  return fits(group) || fits(is_blackboards ? group.substr(group.rfind('_') + 1) : title + " " + group);
}

class GroupReader {
 public:
  GroupReader(const Intake& intake, const Sheet& roster, const std::string& title)
      : intake_(intake), roster_(roster), title_(title), directory_(intake, title) {
    const std::size_t group_column = roster.required_column(group_headings());
    roster.required_column(identity_headings());
    for (const SheetRow* row : roster.data_rows()) add_row(*row, group_name_in(row->cell(group_column)));
    for (auto& [key, group] : groups) {
      for (const Student& student : intake.students) {
        if (is_named_after(student, group.name, intake.layout, title)) claim(group, student, *group.first_row);
      }
    }
  }

  std::map<std::string, Group> groups;
  std::set<const Student*> listed;  ///< With a group or without.

 private:
  void add_row(const SheetRow& row, const std::string& group_name) {
    const std::vector<std::string> names = names_in(roster_, row);
    if (names.empty()) return;  // A group's free place.
    const std::optional<Person> sender = directory_.person_in(roster_, row);
    if (sender) listed.insert(sender->student);
    if (group_name.empty()) return;
    const auto [earlier, is_new] = group_by_person_.try_emplace(plain_letters(joined(names, "\n")), group_name);
    if (earlier->second != group_name) {
      roster_.refuse(row,
                     fmt::format("`{}` is in `{}` already; if these are two students, add a column `login` or `id`",
                                 names.front(), earlier->second));
    }
    if (!is_new) return;
    Group& group = groups.try_emplace(plain_letters(group_name), Group{group_name, &row}).first->second;
    const bool has_own_submission = sender && !is_named_after(*sender->student, group_name, intake_.layout, title_);
    group.members.push_back({.label = has_own_submission ? sender->label() : names.front(), .names = names});
    if (sender) claim(group, *sender->student, row);
  }

  void claim(Group& group, const Student& student, const SheetRow& row) {
    listed.insert(&student);
    const auto [owner, is_new] = group_by_submission_.try_emplace(&student, &group);
    if (is_new) group.submissions.push_back(&student);
    if (owner->second == &group) return;
    roster_.refuse(row, fmt::format("the submission `{}` fits both `{}` and `{}`", student.label, owner->second->name,
                                    group.name));
  }

  const Intake& intake_;
  const Sheet& roster_;
  const std::string& title_;
  Directory directory_;
  std::map<std::string, std::string> group_by_person_;
  std::map<const Student*, const Group*> group_by_submission_;
};

/// Of submissions that agree, the earliest. Null if they differ.
const Student* groups_submission(const Group& group) {
  const auto rank = [](const Student* it) { return std::tuple(it->answers.empty(), it->lateness, it->handed_in); };
  const Student* const first = std::ranges::min(group.submissions, {}, rank);
  const auto agrees = [&](const Student* it) { return it->answers.empty() || have_same_answers(*it, *first); };
  return std::ranges::all_of(group.submissions, agrees) ? first : nullptr;
}

}  // namespace

Sheet read_groups_sheet(const std::filesystem::path& path) {
  return read_sheet(path, group_headings());
}

void add_groups(Intake& intake, const Sheet& roster, const std::string& assignment_title) {
  const GroupReader reader(intake, roster, assignment_title);
  const auto changeable = [&](const Student* student) -> Student& {
    return intake.students[static_cast<std::size_t>(student - intake.students.data())];
  };
  std::set<std::string> merged;
  for (const auto& [key, group] : reader.groups) {
    if (group.submissions.empty()) continue;
    const Student* const chosen = groups_submission(group);
    std::vector<std::string> labels;
    for (const Student* student : group.submissions) {
      labels.push_back(student->label);
      if (chosen == nullptr || student == chosen) continue;
      merged.insert(student->label);
      for (FileNote note : student->files) {
        if (note.outcome == FileNote::Outcome::graded) {
          note = {note.file, FileNote::Outcome::passed_over, "it is the same as the group's other submission"};
        }
        changeable(chosen).files.push_back(note);
      }
    }
    if (chosen != nullptr) {
      changeable(chosen).group = group.name;
      changeable(chosen).members = group.members;
      continue;
    }
    intake.doubts.push_back({group.name + " has different answers from ", labels,
                             ": each keeps their own score, and the other members get none until only one is left"});
  }
  for (const Student& student : intake.students) {
    if (!reader.listed.contains(&student)) {
      intake.doubts.push_back(
          {"", {student.label}, fmt::format(" is on no row of {}, and is graded alone", roster.file)});
    }
  }
  std::erase_if(intake.students, [&](const Student& student) { return merged.contains(student.label); });
  name_members(intake);
}

void name_members(Intake& intake) {
  std::set<std::string> labels;
  std::set<std::string> folders;
  for (const Student& student : intake.students) {
    labels.insert(student.label);
    folders.insert(lower_case(student.folder));
  }
  for (Student& student : intake.students) {
    bool has_sender = false;
    for (Member& member : student.members) {
      member.folder = student.folder;
      if (member.label == student.label && !std::exchange(has_sender, true)) continue;
      if (labels.contains(member.label) && member.names.size() > 1) member.label += "_" + member.names.back();
      while (!labels.insert(member.label).second) member.label += "_";
      member.folder = plain_file_name(member.label);
      while (!folders.insert(lower_case(member.folder)).second) member.folder += "_";
    }
  }
}

}  // namespace memlings::classroom
