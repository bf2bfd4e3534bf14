#include "classroom/exports/roster.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "classroom/text_forms.hpp"

namespace memlings::classroom {
namespace {

std::size_t id_column_of(const Sheet& sheet, Layout platform) {
  if (platform == Layout::canvas) return sheet.column_named("ID").value_or(1);
  if (platform == Layout::moodle) return sheet.column_named("Identifier").value_or(0);
  if (platform == Layout::brightspace && !sheet.column_named("Username")) {
    return sheet.required_column({"Username", "OrgDefinedId"});
  }
  return sheet.column_named("Username").value_or(2);
}

/// A group's name as Moodle spells it in a file's name.
std::string group_spelling(std::string name) {
  constexpr std::string_view ampersand = "amp;";  // All that is left of "&amp;".
  for (std::size_t at = name.find(ampersand); at != not_found; at = name.find(ampersand)) {
    name.erase(at, ampersand.size());
  }
  std::erase_if(name, [](char byte) { return contains("&<>\"`|':\\/", {&byte, 1}); });
  std::replace(name.begin(), name.end(), '_', ' ');
  std::vector<std::string> words = split(name, ' ');
  std::erase(words, "");
  return joined(words, " ");
}

/// The exact spelling, and then the one that is left of it on a system that changes case or accents.
std::array<std::string, 2> group_keys(const std::string& name) {
  return {'/' + group_spelling(name), group_spelling(plain_letters(name))};
}

/// A group's folder has the group's number, which may be some participant's too. So the name must fit: the row's, or
/// "Participant" in anonymous marking. In older Moodles each member has a folder, with the group's name in front.
bool names_participant(const std::string& folder_name, const SheetRow& row, std::size_t name_column) {
  const auto fits = [wanted = name_key(plain_letters(folder_name))](const std::string& name) {
    return name_key(plain_letters(name)) == wanted;
  };
  const std::string identifier = row.cell(0);
  const std::string anonymous = identifier.substr(0, identifier.size() - trailing_digits(identifier).size());
  for (const std::string& name : {row.cell(name_column), anonymous}) {
    const auto completes_it = [&](const std::string& cell) {
      return fits(cell + " " + name) || fits(name + " " + cell);
    };
    if (!name.empty() && (fits(name) || std::any_of(row.cells.begin(), row.cells.end(), completes_it))) return true;
  }
  return false;
}

}  // namespace

/// Where a name stands in the sheet.
struct Roster::Places {
  std::set<std::size_t> rows;
  std::set<std::size_t> columns;
};

struct Roster::NameIndex {
  std::map<std::string, Places> by_name;
  std::map<std::string, Places> by_plain_name;

  void add(const std::string& name, std::size_t row, const std::set<std::size_t>& columns) {
    const std::string key = name_key(name);
    if (key.empty()) return;
    for (Places* places : {&by_name[key], &by_plain_name[plain_letters(key)]}) {
      places->rows.insert(row);
      places->columns.insert(columns.begin(), columns.end());
    }
  }

  /// Accents count only where they tell rows apart.
  Places find(const std::string& name) const {
    const std::string key = name_key(name);
    if (by_name.contains(key)) return by_name.at(key);
    return by_plain_name.contains(plain_letters(key)) ? by_plain_name.at(plain_letters(key)) : Places{};
  }

  /// The rows that each of `names` fits, as far as the sheet knows them at all.
  Places find_all(const std::vector<std::string>& names) const {
    std::optional<Places> fitting;
    for (const std::string& name : names) {
      const Places places = find(name);
      if (places.rows.empty()) continue;
      if (!fitting) fitting = places;
      std::erase_if(fitting->rows, [&](std::size_t row) { return !places.rows.contains(row); });
    }
    return fitting.value_or(Places{});
  }

  /// The length of the assignment's name that all cloned repositories start with, or 0. One student's "mary-ann" must
  /// not become "ann", so the start has to spell a title, or leave names of the sheet for several students.
  std::size_t repository_prefix(const std::vector<Student>& students, const std::vector<std::string>& titles) const {
    constexpr std::size_t shortest_id = 5;
    const std::string& first = students.front().label;
    std::size_t best_length = 0;
    std::size_t most_found = 0;
    for (std::size_t length = 0; length < first.size(); ++length) {
      const std::string prefix = first.substr(0, length);
      if (!students.back().label.starts_with(prefix)) break;
      if (length > 0 && !prefix.ends_with('-') && !prefix.ends_with('_')) continue;
      std::size_t found = 0;
      for (const Student& student : students) {
        const std::string rest = student.label.substr(std::min(length, student.label.size()));
        if ((length == 0 || !is_digits(rest) || rest.size() >= shortest_id) && !find(rest).rows.empty()) ++found;
      }
      const auto is_spelled = [&](const std::string& title) { return name_key(title) == name_key(prefix); };
      if (found > most_found && (length == 0 || found > 1 || std::any_of(titles.begin(), titles.end(), is_spelled))) {
        best_length = length;
        most_found = found;
      }
    }
    return best_length;
  }
};

std::string trailing_digits(const std::string& text) {
  return text.substr(text.find_last_not_of("0123456789") + 1);
}

Roster::Roster(const Sheet& sheet, Layout platform, std::size_t first_score_column)
    : sheet_(sheet),
      platform_(platform),
      first_score_column_(first_score_column),
      id_column_(id_column_of(sheet, platform)) {
  for (std::size_t index = 0; index < sheet.rows.size(); ++index) {
    if (!is_student_row(index)) continue;
    student_rows_.push_back(index);
    rows_by_id_.emplace(id_in(sheet.rows[index]), index);
  }
}

bool Roster::is_student_row(std::size_t index) const {
  const SheetRow& row = sheet_.rows[index];
  if (index <= sheet_.header || joined(row.cells, "").empty()) return false;
  return platform_ != Layout::canvas || !id_in(row).empty();
}

std::string Roster::id_in(const SheetRow& row) const {
  const std::string cell = without_added_fraction(row.cell(id_column_));
  return platform_ == Layout::moodle ? trailing_digits(cell) : lower_case(cell);
}

std::string Roster::person_in(const SheetRow& row) const {
  const auto cell = [&](const char* heading, std::size_t usual) {
    return row.cell(sheet_.column_named(heading).value_or(usual));
  };
  if (platform_ == Layout::moodle) return fmt::format("{} ({})", cell("Full name", 1), cell("Identifier", 0));
  if (platform_ == Layout::blackboard || platform_ == Layout::brightspace) return row.cell(id_column_);
  return fmt::format("{} ({})", cell("Student", 0), cell("ID", 1));
}

std::set<std::size_t> Roster::known_identity_columns() const {
  std::set<std::size_t> columns;
  for (const char* heading :
       {"Student",    "Name",       "Full name", "First name",  "Last name",     "Surname",        "ID",
        "Identifier", "Student ID", "ID number", "SIS User ID", "SIS Login ID",  "Integration ID", "Root Account",
        "Section",    "Username",   "Login",     "Email",       "Email address", "OrgDefinedId"}) {
    if (const std::optional<std::size_t> column = sheet_.column_named(heading)) columns.insert(*column);
  }
  // Headings may be translated, but the names come first. Numbers there may be the scores of an instructor's table.
  const std::size_t leading = platform_ == Layout::blackboard ? 3 : 1;
  const Rows& rows = student_rows();
  for (std::size_t column = 0; column < std::min(leading, first_score_column_); ++column) {
    const auto has_text = [&](std::size_t row) {
      const std::string cell = sheet_.rows[row].cell(column);
      return !cell.empty() && !number_in(cell);
    };
    if (platform_ == Layout::blackboard || std::any_of(rows.begin(), rows.end(), has_text)) columns.insert(column);
  }
  return columns;
}

/// A row may name its student by an id, a login, an address, or a name in either order.
Roster::NameIndex Roster::index_names(std::optional<std::size_t> group_column) const {
  constexpr std::size_t longest_score = 3;
  const std::set<std::size_t> known = known_identity_columns();
  const std::optional<std::size_t> first_name = sheet_.column_named("First Name");
  const std::optional<std::size_t> last_name = sheet_.column_named("Last Name");
  NameIndex names;
  for (const std::size_t index : student_rows()) {
    const SheetRow& row = sheet_.rows[index];
    if (first_score_column_ > 1 && !row.cell(0).empty() && !row.cell(1).empty()) {
      names.add(row.cell(0) + " " + row.cell(1), index, {0, 1});
      names.add(row.cell(1) + " " + row.cell(0), index, {0, 1});
    }
    if (first_name && last_name) {
      const std::string first = row.cell(*first_name);
      const std::string last = row.cell(*last_name);
      for (const std::string& name : {first + " " + last, last + " " + first}) {
        names.add(name, index, {*first_name, *last_name});
        // Some Brightspace sites put the username or the id before the name.
        for (std::size_t column = 0; platform_ == Layout::brightspace && column < *first_name && column < *last_name;
             ++column) {
          names.add(row.cell(column) + " " + name, index, {column});
        }
      }
    }
    for (std::size_t column = 0; column < row.cells.size(); ++column) {
      const std::string cell = without_added_fraction(row.cell(column));
      const bool is_before_scores = column < first_score_column_;
      const bool may_be_id = is_before_scores && is_digits(cell) && (column == 0 || cell.size() > longest_score);
      const bool may_be_name = number_in(cell) ? may_be_id : is_before_scores || first_score_column_ == 0;
      if (column == group_column || !(may_be_name || known.contains(column))) continue;
      names.add(cell, index, {column});
      names.add(cell.substr(0, cell.find('@')), index, {column});
      if (const std::size_t comma = cell.find(','); comma != not_found) {
        names.add(cell.substr(comma) + " " + cell.substr(0, comma), index, {column});
      }
    }
  }
  return names;
}

Roster::Rows Roster::rows_with_id(const Student& student) const {
  Rows rows;
  for (auto [found, end] = rows_by_id_.equal_range(lower_case(student.id)); found != end; ++found) {
    const SheetRow& row = sheet_.rows[found->second];
    if (platform_ != Layout::moodle || names_participant(student.name, row, name_column()))
      rows.push_back(found->second);
  }
  return rows;
}

/// Only the worksheet of a group assignment has one. In another language, it is known by the folders that it names.
std::optional<std::size_t> Roster::group_column(const Intake& intake) const {
  const bool is_english_worksheet = sheet_.column_named("Identifier").has_value();
  if (intake.layout != Layout::moodle && !is_english_worksheet) return std::nullopt;
  const std::optional<std::size_t> named = sheet_.column_named("Group");
  if (named || is_english_worksheet || platform_ != Layout::moodle) return named;
  for (std::size_t column = 2; column < first_score_column_; ++column) {
    const std::map<std::string, Rows> groups = groups_in(column);
    for (const Student& student : intake.students) {
      if (groups.contains(group_keys(student.name).back()) && rows_with_id(student).empty()) return column;
    }
  }
  return std::nullopt;
}

std::map<std::string, Roster::Rows> Roster::groups_in(std::size_t column) const {
  std::map<std::string, Rows> by_spelling;
  for (const std::size_t index : student_rows()) by_spelling[sheet_.rows[index].cell(column)].push_back(index);
  std::map<std::string, Rows> groups;
  for (const auto& [spelling, members] : by_spelling) {
    if (group_spelling(spelling).empty()) continue;
    for (const std::string& key : group_keys(spelling)) {
      const auto [group, is_new] = groups.try_emplace(key, members);
      if (!is_new) group->second.clear();
    }
  }
  groups.erase("");
  return groups;
}

RowMatches Roster::match(const Intake& intake, const std::vector<std::string>& titles) const {
  const std::optional<std::size_t> groups = group_column(intake);
  const NameIndex names = index_names(groups);
  const std::size_t prefix = intake.layout == Layout::folders ? names.repository_prefix(intake.students, titles) : 0;
  RowMatches matches{.identity_columns = known_identity_columns(), .has_groups = groups.has_value()};
  if (intake.layout == Layout::moodle && platform_ == Layout::moodle) matches.identity_columns.insert(name_column());
  std::map<std::string, Rows> members;
  if (groups) {
    members = groups_in(*groups);
    matches.identity_columns.insert(*groups);
  }
  const auto rows_named = [&](const Student& student) {
    for (const std::string& name : {student.label, student.name, student.label.substr(prefix)}) {
      const Places places = names.find(name);
      if (places.rows.size() == 1) matches.identity_columns.insert(places.columns.begin(), places.columns.end());
      if (!places.rows.empty()) return Rows(places.rows.begin(), places.rows.end());
    }
    return Rows();
  };
  const auto row_of_member = [&](const Member& member) -> std::optional<std::size_t> {
    if (member.worksheet_row) return member.worksheet_row;
    const Places places = names.find_all(member.names);
    if (places.rows.size() != 1) return std::nullopt;
    matches.identity_columns.insert(places.columns.begin(), places.columns.end());
    return *places.rows.begin();
  };
  // Brightspace's download has an id that its gradebook lacks.
  const bool shares_ids = intake.layout == platform_ && platform_ != Layout::brightspace;
  std::map<std::size_t, int> claims;
  for (const Student& student : intake.students) {
    const auto [exact_key, loose_key] = group_keys(student.name);
    Rows rows = members[members.contains(exact_key) ? exact_key : loose_key];
    if (!rows.empty()) matches.groups.insert(matches.rows.size());
    if (rows.empty()) {
      rows = shares_ids && !student.id.empty() ? rows_with_id(student) : rows_named(student);
      if (rows.size() > 1) rows.clear();
    }
    const Rows senders_rows = student.members.empty() ? Rows() : std::exchange(rows, {});
    for (const Member& member : student.members) {
      const bool is_sender = member.label == student.label && senders_rows.size() == 1;
      const std::optional<std::size_t> row = is_sender ? senders_rows.front() : row_of_member(member);
      if (row) rows.push_back(matches.member_rows[&member] = *row);
    }
    for (const std::size_t row : rows) ++claims[row];
    matches.rows.push_back(rows);
  }
  for (Rows& rows : matches.rows) {
    if (std::any_of(rows.begin(), rows.end(), [&](std::size_t row) { return claims[row] > 1; })) rows.clear();
  }
  std::erase_if(matches.member_rows, [&](const auto& entry) { return claims[entry.second] > 1; });
  return matches;
}

}  // namespace memlings::classroom
