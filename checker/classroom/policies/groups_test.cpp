#include "classroom/policies/groups.hpp"

#include <doctest/doctest.h>

#include "classroom/exports/gradebook.hpp"
#include "classroom/scoring/totals.hpp"
#include "support/text.hpp"

namespace memlings::classroom {
namespace {

Student submission(const std::string& label, const std::string& name, const std::string& id,
                   const std::string& answer = "x") {
  return {.label = label, .name = name, .id = id, .folder = label, .answers = {{"a", {"a.cu", answer}}}};
}

/// "submission=member,member" for each.
std::string grouped(Intake& intake, const std::string& roster) {
  add_groups(intake, parse_sheet(roster, "g.csv", {"group", "group_name", "Group Code"}), "Lab 1");
  std::string all;
  for (const Student& student : intake.students) {
    all += student.label + "=";
    for (const Member& member : student.members) all += member.label + ",";
  }
  return all;
}

/// Each submission has earned 10 of 10.
std::string upload_for(const Intake& intake, const std::string& gradebook, const std::string& override_rows) {
  const Assignment assignment{.exercises = {{.name = "a", .points = 10}}};
  const Overrides overrides =
      overrides_in(parse_sheet("student,exercise,points,reason\n" + override_rows, "o.csv"), intake, assignment);
  ClassGrades grades;
  for (const Student& student : intake.students) {
    for (const Member& member : student.members) {
      grades.students.push_back({.student = &student, .marks = {{"passed", {10}}}, .member = &member});
      add_up(grades.students.back(), assignment, overrides);
    }
  }
  const std::string bytes = Gradebook(parse_sheet(gradebook, "e.csv"), "", "").filled(intake, grades, 10, {}).bytes;
  return bytes.substr(bytes.find('\n') + 1);
}

}  // namespace

TEST_CASE("each member of a Canvas group gets its score, and one can be overridden") {
  Intake intake{Layout::canvas,
                {submission("team1_1002", "team1", "1002"), submission("team12_1003", "team12", "1003")}};
  CHECK(
      grouped(intake,
              "name,canvas_user_id,user_id,login_id,sections,group_name\n"
              "\"S, A\",1001,,s1,X,Team 1\n\"S, A\",1002,,s2,X,Team 1\n\"S, C\",1003,,s3,X,Team 12\nD,1004,,s4,X,\n") ==
      "team1_1002=s1,s2,team12_1003=s3,");
  const std::string gradebook =
      "Student,ID,Section,Lab (7)\n\"S, A\",1001,X,\n\"S, A\",1002,X,\nC,1003,X,\nD,1004,X,\n";
  CHECK(upload_for(intake, gradebook, "Team 1,a,8,x\n1002,total,-50%,absent\n") ==
        "\"S, A\",1001,X,8\n\"S, A\",1002,X,4\nC,1003,X,10\n");
}

TEST_CASE("Blackboard's group codes name its groups' submissions") {
  Intake intake{Layout::blackboard, {submission("Team 1", "", "Team 1"), submission("Team 2", "", "Team 2")}};
  CHECK(grouped(intake,
                "Group Code,User Name,Student Id,First Name,Last "
                "Name\nTeam_gc_1,s1,,A,S\nTeam_gc_1,s2,,B,S\nTeam_gc_2,,,,\n") == "Team 1=s1,s2,Team 2=");
  CHECK(intake.doubts.at(0).text() == "Team 2 is on no row of g.csv, and is graded alone");
  CHECK(upload_for(intake, "Last Name,First Name,Username,Lab [Total Pts: 10 Score] |3\nS,A,s1,\nS,B,s2,\n",
                   "s2,a,3,x\n") == "S,A,s1,10\nS,B,s2,3\n");
}

TEST_CASE("one member hands in for all, and different answers are never chosen between") {
  Intake intake{Layout::folders,
                {submission("lab-1-c", "lab-1-c", ""), submission("s1", "s1", ""), submission("s2", "s2", ""),
                 submission("s4", "s4", ""), submission("s5", "s5", "", "other")}};
  CHECK(grouped(intake, "student;group\ns1;A\ns2;A\ns3;A\ns4;B\ns5;B\ns6;B\ns7;C\n") ==
        "lab-1-c=s7,s1=s1,s2,s3,s4=s5=");
  CHECK(intake.doubts.at(0).text().starts_with("B has different answers from s4, s5:"));
  CHECK(upload_for(intake, "name,login,grade\na,s1,\nb,s2,\nc,s3,\n", "s1,total,0,x\n") ==
        "a,s1,0\nb,s2,10\nc,s3,10\n");
}

TEST_CASE("a student in two groups is refused with the line") {
  Intake intake{Layout::folders, {submission("s1", "s1", "")}};
  CHECK_THROWS_WITH(grouped(intake, "student,group\ns2,A\ns2,B\n"),
                    doctest::Contains("g.csv:3: `s2` is in `A` already"));
  CHECK_THROWS_WITH(grouped(intake, "who,group\ns1,A\n"),
                    doctest::Contains("g.csv:1: one heading must be `student` or"));
}

TEST_CASE("Moodle's worksheet gives a group its members, and each the time") {
  Intake intake{Layout::moodle, {submission("Team 1_7", "Team 1", "7")}};
  const std::string worksheet =
      "Identifier,Full name,Group,Last modified (submission),Grade\n"
      "Participant 45,s-1,Team 1,\"Monday, 2 March 2026, 1:05 PM\",\nParticipant 46,s-2,Team 1,-,\n";
  Gradebook(parse_sheet(worksheet, "e.csv"), "", "").add_worksheet_facts(intake);
  CHECK(intake.students[0].handed_in == "2026-03-02 13:05:00");
  CHECK(upload_for(intake, worksheet, "Team 1_7,a,8,x\ns-2,a,-1,x\n") ==
        "Participant 45,s-1,Team 1,8\nParticipant 46,s-2,Team 1,7\n");
}

}  // namespace memlings::classroom
