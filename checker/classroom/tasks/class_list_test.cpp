#include "classroom/tasks/class_list.hpp"

#include "course/sample_course.hpp"
#include "support/text.hpp"

namespace memlings::classroom {
namespace {

struct WrittenRoster : SampleCourse {
  ClassList read(const std::string& bytes) const {
    write("roster.csv", bytes);
    return read_class_list(root() / "roster.csv");
  }
};

}  // namespace

TEST_CASE_FIXTURE(WrittenRoster, "a student is found by whatever a platform calls them") {
  const ClassList students = read(
      "Student,ID,SIS Login ID,Section\r\n    Points Possible,,,\r\n"
      "\"One, Student\",1001,s1@example.edu,A\r\n\"Twin, Student\",1002.0,s2,A\r\n\"Twin, Student\",1003,s3,A\r\n");
  const auto called = [&](const std::string& label) { return joined(students_called(students, label), " "); };
  for (const char* label : {"onestudent_1001", "S1@example.edu", "lab-1-s1", "Student One_77", "1001"}) {
    CHECK(called(label) == "1001");
  }
  CHECK(called("twinstudent_1002") == "1002");
  CHECK(called("Student Twin") == "");
  CHECK(called("A") == "");
}

TEST_CASE_FIXTURE(WrittenRoster, "a list needs no heading, and a mistake has its line") {
  CHECK(read("\xEF\xBB\xBFS1\r\n\r\ns2\r\n") == read("Lab 1\nUsername\ns1\ns2"));
  CHECK(refusal_of([&] { read("s1\n\nS1\n"); }) == "roster.csv:3: `s1` is here for the second time");
  CHECK(refusal_of([&] { read("Name,ID\nStudent One,\n"); }) == "roster.csv:2: this student has no `ID`");
  CHECK(refusal_of([&] { read("ID\n"); }) == "roster.csv names no student");
}

}  // namespace memlings::classroom
