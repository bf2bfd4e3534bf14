// Whom a row of an instructor's sheet means.
#pragma once
#include <set>

#include "classroom/exports/sheet.hpp"
#include "classroom/intake/intake.hpp"

namespace memlings::classroom {

/// A student, a whole group, or one member of it.
struct Person {
  const Student* student = nullptr;
  const Member* member = nullptr;

  const std::string& label() const { return member != nullptr ? member->label : student->label; }
  /// Unique, although the member who handed the work in has the submission's label.
  std::string key() const { return member != nullptr ? student->label + "\n" + member->label : student->label; }
  auto operator<=>(const Person&) const = default;
};

/// The headings of columns that say who a row is.
const std::vector<std::string>& identity_headings();

/// What those columns hold, the best for a label first.
std::vector<std::string> names_in(const Sheet& sheet, const SheetRow& row);

/// Knows people by their labels, names and ids, in any case and with any punctuation, but never by a part of one.
class Directory {
 public:
  /// It points into `intake`. Cloned repositories may start with the assignment's `title`.
  Directory(const Intake& intake, const std::string& title);

  /// Nothing if nobody is called so. Refuses the row if several are.
  std::optional<Person> find(const std::string& name, const Sheet& sheet, const SheetRow& row) const;
  /// Likewise, for the person whom all the known names in a row fit.
  std::optional<Person> person_in(const Sheet& sheet, const SheetRow& row) const;
  /// "no student is called `x`", with a suggestion.
  std::string nobody_called(const std::string& name) const;

 private:
  using People = std::set<Person>;

  People called(const std::string& name) const;
  std::optional<Person> only_one(const People& people, const std::string& name, const Sheet& sheet,
                                 const SheetRow& row) const;

  Layout layout_;
  std::map<std::string, Person> by_label_;
  std::map<std::string, People> by_key_;
};

}  // namespace memlings::classroom
