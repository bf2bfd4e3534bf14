#include "classroom/exports/gradebook.hpp"

#include <doctest/doctest.h>

#include "classroom/text_forms.hpp"
#include "support/encoding.hpp"
#include "support/errors.hpp"

namespace memlings::classroom {
namespace {

/// Of 20 points the first student has 7.5, the second no verdict, and any other 20.
Upload upload_of(const std::string& bytes, const Intake& intake, const std::string& column = "") {
  ClassGrades grades;
  for (const Student& student : intake.students) grades.students.push_back({.student = &student, .total = 20});
  grades.students.at(0).total = 7.5;
  grades.students.at(1).total.reset();
  return Gradebook(parse_sheet(bytes, "export.csv"), column, "memlings").filled(intake, grades, 20, {});
}

/// One student's cell of a Canvas gradebook, over several runs.
struct Regrades {
  /// What the upload holds for the cell, or "held".
  std::string upload(const std::string& present, double total, const std::string& section = "X") {
    const Intake intake{Layout::canvas, {{"s_1", "s", "1"}}};
    const Gradebook gradebook(parse_sheet("Student,ID,Section,Lab (11)\nS,1," + section + "," + present, "e.csv"), "",
                              "");
    const Upload upload =
        gradebook.filled(intake, {{{.student = intake.students.data(), .total = total}}}, 25, history);
    history = upload.history;
    return upload.conflicts.empty() ? upload.bytes.substr(upload.bytes.rfind(',') + 1) : "held";
  }

  UploadHistory history;
};

}  // namespace

TEST_CASE("a Canvas export keeps its form, and loses the rows and columns that must not change") {
  const std::string top =
      "\xEF\xBB\xBFStudent;ID;Section;Lab 1 (11);Lab 2 (12)\r\n;;;Manual Posting;\r\n    Points "
      "Possible;;;20,00;5,00\r\n";
  const std::string sheet = top + "\"S, A\";1;X;;1,00\r\nS;2;X;;\r\nS;3;X;EX;\r\nS;5;X;;\r\n";
  const Intake intake{Layout::canvas, {{"s_1", "s", "1"}, {"s_2", "s", "2"}, {"s_3", "s", "3"}, {"s_4", "s", "4"}}};
  const Upload upload = upload_of(sheet, intake, "lab 1");
  CHECK(upload.bytes ==
        "\xEF\xBB\xBFStudent;ID;Section;Lab 1 (11)\r\n;;;Manual Posting\r\n    Points Possible;;;20,00\r\n\"S, "
        "A\";1;X;7,5\r\n");
  CHECK(joined(upload.held_back, "|") == "s_2 (no verdict)|s_3 (excused)");
  CHECK(joined(upload.only_in_download, "|") == "s_4");
  CHECK(joined(upload.only_in_gradebook, "|") == "S (5)");
  CHECK_THROWS_AS(upload_of(sheet, intake), UsageError);
}

TEST_CASE("a translated Moodle worksheet is scaled, and a group's number is not taken for a participant's") {
  const std::string top = "ID,Name,E-Mail,Status,Bewertung,Bestwertung,Zuletzt geändert,Kommentar\n";
  const Upload upload =
      upload_of(top + "Teilnehmer/in7,S 1,,,,\"100,00\",-,gut\nTeilnehmer/in9,S 3,,,,\"100,00\",1. März 9:05,\n",
                {Layout::moodle, {{"S 1_7", "S 1", "7"}, {"S 2_8", "S 2", "8"}, {"Team_9", "Team", "9"}}});
  CHECK(upload.bytes == "ID,Name,E-Mail,Bewertung,Zuletzt geändert\nTeilnehmer/in7,S 1,,\"37,5\",-\n");
  CHECK(upload.scaled_to == 100);
}

TEST_CASE("Blackboard's UTF-16 stays UTF-16, and repositories are matched by login") {
  const auto wide = [](const std::string& text) {
    return "\xFF\xFE" + recoded(text, "UTF-8", "UTF-16LE").value_or("");
  };
  const std::string sheet = wide(
      "Last Name\tFirst Name\tUsername\tLast Access\tLab [Total Pts: 20 Score] |31\tTotal [Total Pts: up to 20] |32\t"
      "Feedback to Learner\n学\t生\tst-one\t\t\"Needs Grading\"\t\tgood\n");
  const std::string filled =
      wide("Last Name\tFirst Name\tUsername\tLab [Total Pts: 20 Score] |31\n学\t生\tst-one\t\"7.5\"\n");
  CHECK(upload_of(sheet, {Layout::blackboard, {{"st-one", "", "st-one"}, {"two", "", "two"}}}).bytes == filled);
  CHECK(upload_of(sheet, {Layout::folders, {{"lab-st-one"}, {"lab-two"}}}).bytes == filled);
}

TEST_CASE("a Moodle worksheet keeps the time that its import needs, and loses the comments") {
  const Intake moodle{Layout::moodle, {{"S_7", "S", "7"}, {"T_8", "T", "8"}}};
  CHECK(
      upload_of("Identifier,Full name,Status,Grade,Last modified (grade),Feedback comments\nParticipant 7,S,New,,-,x\n",
                moodle)
          .bytes == "Identifier,Full name,Grade,Last modified (grade)\nParticipant 7,S,7.5,-\n");
}

TEST_CASE_FIXTURE(Regrades, "only a score that an earlier upload held is replaced") {
  CHECK(upload("", 10) == "10");
  CHECK(upload("", 15) == "15");
  CHECK(upload("10.00", 25) == "25");
  for (const char* typed : {"0", "0.00", "12", "-5", "F"}) CHECK(upload(typed, 25) == "held");
}

TEST_CASE_FIXTURE(Regrades, "a person's score does not become ours by agreeing with it once") {
  CHECK(upload("0", 0) == "0");
  CHECK(upload("0", 25) == "held");
}

TEST_CASE_FIXTURE(Regrades, "once our 0 was raised, a 0 in a new export is a person's") {
  CHECK(upload("", 0) == "0");
  CHECK(upload("0", 25) == "25");
  CHECK(upload("0", 25) == "25");
  CHECK(upload("0", 25, "moved") == "held");
}

TEST_CASE_FIXTURE(Regrades, "once an export has shown a later score of ours, an earlier one is a person's") {
  CHECK(upload("", 20) == "20");
  CHECK(upload("20", 25) == "25");
  CHECK(upload("20", 25, "moved") == "25");
  CHECK(upload("25", 25) == "25");
  CHECK(upload("20", 25) == "held");
}

TEST_CASE("an instructor's own table is not scaled by its next column") {
  const std::string top = "name,a,b,c,grade,exam\n";
  CHECK(upload_of(top + "student-01,,,,,80\n", {Layout::folders, {{"student-01"}, {"student-02"}}}).bytes ==
        "name,grade\nstudent-01,7.5\n");
}

TEST_CASE("an id is found in any column, and after a script has made a fraction of it") {
  const Intake intake{Layout::canvas, {{"s_1", "s", "1"}, {"s_2", "s", "2"}}};
  CHECK(upload_of("Lab (11),Section,ID,Student\n,X,1.0,S\n", intake).bytes.ends_with("\n7.5,X,1.0,S\n"));
}

TEST_CASE("the maximum is found under any row's name, and is never guessed") {
  const Intake canvas{Layout::canvas, {{"s_1", "s", "1"}, {"s_2", "s", "2"}}};
  const auto canvas_with = [&](const std::string& row) {
    return upload_of("Student,ID,Section,Lab (11)\n,,,Manual Posting\n" + row + "\nS,1,X,\nSum,,,55\n", canvas);
  };
  CHECK(canvas_with("Mögliche Punkte,,,40").scaled_to == 40);
  CHECK_FALSE(canvas_with("").scaled_to);
  CHECK_THROWS_WITH(
      canvas_with("Points Possible,,,\"1,000.00\""),
      "export.csv:3: the maximum of `Lab (11)` is no number: `1,000.00`; write it as a plain number, such "
      "as 1000 or 12.5");
  CHECK_THROWS_AS(upload_of("Last Name\tFirst Name\tUsername\tLab [Total Pts: 1,000 Score] |31\n", canvas), UsageError);

  const Intake moodle{Layout::moodle, {{"S_7", "S", "7"}, {"T_8", "T", "8"}}};
  const std::string top = "Identifier,Full name,Grade,Maximum Grade\n";
  CHECK(upload_of(top + ",,,points\nParticipant 7,S,,\nParticipant 8,T,,40\n", moodle).scaled_to == 40);
  CHECK_THROWS_AS(upload_of(top + "Participant 7,S,,4.0E+01\n", moodle), UsageError);
}

TEST_CASE("a name is matched however its accents are stored, and the exact spelling first") {
  const Intake moodle{Layout::moodle, {{"Su\u0308d_7", "Su\u0308d", "7"}, {"T_8", "T", "8"}}};
  CHECK(upload_of("Identifier,Full name,Grade\nParticipant 7,S\u00FCd,\n", moodle).filled_count == 1);
  const std::string top = "name,login,grade\n";
  CHECK(upload_of(top + "S\u00FCd,a,\n", {Layout::folders, {{"Su\u0308d"}, {"other"}}}).filled_count == 1);
  CHECK(upload_of(top + "S\u00FCd,a,\nSud,b,\n", {Layout::folders, {{"Sud"}, {"other"}}}).bytes == top + "Sud,b,7.5\n");
}

TEST_CASE("an instructor's own table may have its scores first") {
  CHECK(upload_of("grade,exam,name\n,2,1a\n", {Layout::folders, {{"1a"}, {"2"}}}).bytes == "grade,name\n7.5,1a\n");
}

TEST_CASE("a name that two rows have is matched with neither") {
  const Upload upload = upload_of("name,login,grade\nS A,a,\nS A,b,\n", {Layout::folders, {{"S A"}, {"other"}}});
  CHECK(upload.filled_count == 0);
  CHECK(upload.only_in_download.size() == 2);
}

TEST_CASE("Brightspace's students are matched by name, and its import gets only the columns that it takes") {
  const std::string column = "Lab 1 Points Grade <Numeric MaxPoints:40 Weight:10>";
  const std::string sheet = "OrgDefinedId,Username,Last Name,First Name,Email," + column +
                            ",Lab 2 Points Grade <Numeric MaxPoints:5>,End-of-Line Indicator\n"
                            "#72,#s1,One,S,s1@x,,3,#\n#8,#s2,Two,S,,,,#\n#9,#s3,Three,S,,,,#\n#10,#s4,Two,S,,,,#\n";
  const Intake intake{
      Layout::brightspace,
      {{"S One_71", "S One", "71"}, {"x_1", "x", "1"}, {"S Two_72", "S Two", "72"}, {"s3_73", "s3 S Three", "73"}}};
  const Upload upload = upload_of(sheet, intake, "lab 1");
  CHECK(upload.bytes == "OrgDefinedId,Username," + column + ",End-of-Line Indicator\n#72,#s1,15,#\n#9,#s3,40,#\n");
  CHECK(joined(upload.only_in_download, "|") == "x_1|S Two_72");
}

TEST_CASE("Moodle gets no more than its maximum, and comments only on request") {
  const Intake intake{Layout::moodle, {{"S_7", "S", "7"}}};
  const ClassGrades grades{{{.student = intake.students.data(), .total = 22}}};
  const Gradebook worksheet(
      parse_sheet(
          "ID,Name,Status,Bewertung,Bestwertung,Geändert,Kommentar\nTeilnehmer/in7,S,,,20,-,\"gut, \"\"ja\"\"\"\n",
          "e.csv"),
      "", "");
  const Upload upload =
      worksheet.filled(intake, grades, 20, {}, [](const StudentGrade&) { return std::vector<std::string>{"22"}; });
  CHECK(contains(upload.bytes, "\nTeilnehmer/in7,S,20,-,\"<p>gut, &quot;ja&quot;</p><p>[memlings]</p><p>22</p>"));
  CHECK(joined(upload.capped, "|") == "S_7 (22)");
  CHECK_THROWS_AS(Gradebook(parse_sheet("name,login,grade\n", "e.csv"), "", "").comment_column(), UsageError);
}

}  // namespace memlings::classroom
