#include "classroom/exports/roster.hpp"

#include <doctest/doctest.h>
#include <fmt/core.h>

namespace memlings::classroom {
namespace {

/// For each student, the numbers of their rows. The sheet's last column has the scores.
std::string matched(const std::string& text, Layout platform, const Intake& intake) {
  const Sheet sheet = parse_sheet(text, "export.csv");
  std::string found;
  for (const auto& rows : Roster(sheet, platform, sheet.headings().size() - 1).match(intake, {"Lab 1"}).rows) {
    for (const std::size_t row : rows) found += std::to_string(row);
    found += "|";
  }
  return found;
}

Intake moodle_folders(const std::vector<std::pair<std::string, std::string>>& names_and_ids) {
  Intake intake{Layout::moodle};
  for (const auto& [name, id] : names_and_ids) intake.students.push_back({fmt::format("{}_{}", name, id), name, id});
  return intake;
}

}  // namespace

TEST_CASE("each member of a Moodle group gets its score, whatever its number is") {
  const std::string rows = "P 45,s-1,Done,Team 1,\nP 46,s-2,Done,Team 1,\nP 47,s-3,Done,Team 12,\n";
  const Intake teams = moodle_folders({{"Team 1", "7"}, {"Team 12", "45"}});
  for (const char* top : {"Identifier,Full name,Status,Group,Grade\n", "ID,Name,Status,Gruppe,Bewertung\n"}) {
    CHECK(matched(top + rows, Layout::moodle, teams) == "12|3|");
    CHECK(matched(top + rows, Layout::moodle, moodle_folders({{"Team 1-s-2", "46"}, {"Team 12-P", "47"}})) == "2|3|");
  }
  CHECK(matched("name,login,group,grade\na,a,Team 17,\nb,b,Team 1,\n", Layout::folders, teams) == "2||");
  CHECK(matched("Identifier,Full name,Grade\nP 45,Team 1,\n", Layout::moodle, teams) == "||");
}

TEST_CASE("a group is found as Moodle spells it in a file's name, unless two are then alike") {
  const std::string sheet = "Identifier,Full name,Group,Grade\nP 1,a,R&D: x_y,\nP 2,b,A/B,\nP 3,c,AB,\nP 4,d,1.2,\n";
  CHECK(matched(sheet, Layout::moodle, moodle_folders({{"Ramp;D x y", "9"}, {"AB", "8"}, {"12", "7"}})) == "1|||");
}

TEST_CASE("groups that differ only in an accent or in case are told apart") {
  const std::string sheet = "Identifier,Full name,Group,Grade\nP 1,a,Grupo Ñ,\nP 2,b,Grupo N,\nP 3,c,grupo n,\n";
  CHECK(matched(sheet, Layout::moodle, moodle_folders({{"Grupo N", "7"}, {"Grupo Ñ", "8"}, {"GRUPO N", "9"}})) ==
        "2|1||");
}

TEST_CASE("no part of a name is taken for the name") {
  const std::string sheet = "name,points before,grade\nann,12,\nbo,,\nroom 12,,\n";
  const auto folders = [&](const std::vector<Student>& students) {
    return matched(sheet, Layout::folders, {Layout::folders, students});
  };
  CHECK(folders({{"mary-ann"}}) == "|");
  CHECK(folders({{"mary-ann"}, {"mary-jo"}}) == "||");
  CHECK(folders({{"12"}, {"room-1-2"}}) == "||");
  CHECK(folders({{"lab-1-ann"}}) == "1|");
  CHECK(folders({{"hw-ann"}, {"hw-bo"}}) == "1|2|");
}

}  // namespace memlings::classroom
