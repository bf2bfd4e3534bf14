#include "classroom/scoring/hand_marks.hpp"

#include <doctest/doctest.h>

#include "classroom/scoring/totals.hpp"
#include "support/text.hpp"

namespace memlings::classroom {
namespace {

/// `s1` has earned 8 of 10 from the checker, and is two days late.
struct MarkedClass {
  StudentGrade grade(const std::string& rows, const std::string& override_rows = "") {
    Overrides overrides =
        overrides_in(parse_sheet("student,exercise,points,reason\n" + override_rows, "o.csv"), intake, assignment);
    sheet = parse_sheet("student;part;of;points;comment\n" + rows, "h.csv");
    take_hand_marks(sheet, intake, assignment, overrides);
    StudentGrade graded{.student = intake.students.data(), .marks = {{"failed", {8}}}};
    add_up(graded, assignment, overrides);
    return graded;
  }

  Intake intake{Layout::folders, {{.label = "s1", .days_late = 2}, {"=s2"}}};
  Assignment assignment{
      .exercises = {{.name = "a", .points = 10}}, .late = {.percent_a_day = 10}, .by_hand = {{"Report", 5}}};
  Sheet sheet;
};

}  // namespace

TEST_CASE_FIXTURE(MarkedClass, "the sheet keeps what was typed, and gains a row for whoever has none") {
  CHECK(grade("gone;Report;5;;\ns1;report;5;4,5; clear ").hand_marks.at(0).score.explanation ==
        "given by the instructor: clear");
  const std::string rows = "gone;Report;5;;\ns1;report;5;4,5; clear \n\"'=s2\";Report;5;;\n";
  CHECK(sheet.bytes().ends_with("comment\n" + rows));
  grade(rows);
  CHECK(sheet.bytes().ends_with("comment\n" + rows));
}

TEST_CASE_FIXTURE(MarkedClass, "there is no total before the points by hand and the time are known") {
  CHECK_FALSE(grade("").total);
  CHECK_FALSE(grade("", "s1,total,-1,x").total);
  intake.students[0].days_late.reset();
  CHECK(grade("s1;Report;5;2;").lacks_time);
  CHECK_FALSE(grade("s1;Report;5;2;").total);
  CHECK(grade("", "s1,total,7,x").total == 7);
}

TEST_CASE_FIXTURE(MarkedClass, "overrides of exercises come before the late penalty, and those of the total after it") {
  const StudentGrade graded = grade("s1;Report;5;4;", "s1,a,-2,style\ns1,total,-10%,no name\n");
  CHECK(graded.total == 7.2);
  CHECK(joined(graded.total_steps, "|") ==
        "the points add up to 10|2 days late, at 10% a day: -2|changed by the instructor, by -10% (no name): -0.8");
  CHECK(grade("s1;Report;5;0;", "s1,a,-10,x").total == 0);
}

TEST_CASE_FIXTURE(MarkedClass, "points by hand that cannot be given are refused with their line") {
  CHECK_THROWS_WITH(grade("s1;Report;5;6;"), "h.csv:2: the points must be a number from 0 to 5, not `6`");
  CHECK_THROWS_WITH(grade("s1;Talk;5;1;"), "h.csv:2: `Talk` is not in the assignment's [by_hand] table");
  CHECK_THROWS_WITH(grade("", "s1,report,1,x"), "o.csv:2: the points for `report` belong in by-hand.csv");
}

}  // namespace memlings::classroom
