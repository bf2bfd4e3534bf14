#include "classroom/intake/file_names.hpp"

#include <doctest/doctest.h>

namespace memlings::classroom {
namespace {

std::string read_name(const std::string& name, const std::string& neighbour = "") {
  const SenderNames names({name, neighbour.empty() ? name + "x" : neighbour}, std::nullopt);
  const Sender sender = SenderNames({name, neighbour}, names.layout()).sender_of(name).value_or(Sender{});
  return name_of(names.layout()) + "|" + sender.name + "|" + sender.id + "|" + sender.file +
         (sender.is_late ? "|late" : "");
}

}  // namespace

TEST_CASE("each platform's names give the student and the file") {
  CHECK(read_name("student01_1001_5001_01_a.cu", "x") == "canvas|student01|1001|01_a.cu");
  CHECK(read_name("group_7_LATE_1001_5001_a.cu", "x") == "canvas|group_7|1001|a.cu|late");
  CHECK(read_name("group_7_1001_5001_a.cu", "x") == "canvas|group_7|1001|a.cu");
  CHECK(read_name("LATE_anon_Xy3k_5001_a.cu", "x") == "canvas|anon|Xy3k|a.cu|late");
  CHECK(read_name("student01_1001_text.html") == "canvas|student01|1001|text.html");
  CHECK(read_name("Student 01_77_assignsubmission_file_") == "moodle|Student 01|77|");
  CHECK(read_name("Student 01_77_assignsubmission_file_a_b.cu") == "moodle|Student 01|77|a_b.cu");
  CHECK(read_name("Default group_assignsubmission_file", "x") == "moodle|Default group||");
  CHECK(read_name("Lab_1_st_01_attempt_2026-03-01-14-05-09_a_b.cu", "Lab_1_other_attempt_2026-03-01-14-05-09.txt") ==
        "blackboard||st_01|a_b.cu");
}

TEST_CASE("numbered files are not taken for Canvas's") {
  CHECK(read_name("lab_1_20260001_a.zip", "lab_1_20260002_b.zip") == "folders|||");
  CHECK(read_name("a_101_2026_lab.zip", "b_102_2026_lab.zip") == "folders|||");
}

TEST_CASE("a file's name is matched as people write it") {
  const std::vector<std::string> exercises{"copy", "deep_copy", "out_parameter"};
  const auto match = [&](const std::string& name) { return match_exercise(name, exercises).value_or(NameMatch{}); };
  for (const char* name : {"Out_Parameter (1).cu", "out-parameter-1.CU", "OutParameter.cu.txt", "out_parameter.cu.cu",
                           "out_parameter-123e4567-e89b-12d3-a456-426614174000.cu"}) {
    CHECK(match(name).exercise == "out_parameter");
    CHECK(match(name).is_plain);
  }
  CHECK(match("out_parameter - Copy.cu").exercise == "out_parameter");
  CHECK(match("student-01_deep_copy (12).cu").prefix == "student-01");
  CHECK(match("student-01_deep_copy (12).cu").copy_number == 12);
  CHECK(match("copying.cu").exercise.empty());
  CHECK(match("copy.cpp").exercise.empty());
}

}  // namespace memlings::classroom
