#include "classroom/intake/intake.hpp"

#include <algorithm>
#include <random>

#include "classroom/archives/zip_writer.hpp"
#include "classroom/intake/walk.hpp"
#include "classroom/text_forms.hpp"
#include "compile/source_text.hpp"
#include "course/sample_course.hpp"
#include "model/limits.hpp"
#include "support/encoding.hpp"

namespace memlings::classroom {
namespace {

/// Takes a zip in, for the exercises `out_parameter` and `deep_copy`.
struct TakenIn {
  explicit TakenIn(std::initializer_list<ZipEntry> entries) : TakenIn(zip_bytes(entries)) {}
  explicit TakenIn(const std::string& zip, const std::string& earlier_answer = "") {
    if (!earlier_answer.empty()) results.keep_answer(earlier_answer);
    sample.write("class.zip", zip);
    const Course course = sample.load();
    const Assignment assignment = choose_assignment(course, {.lessons = {"01"}});
    intake = take_in({sample.root() / "class.zip"}, course, assignment, results);
  }

  /// "label=text" for each student's `out_parameter`.
  std::string answers() const {
    std::string all;
    for (const Student& student : intake.students) {
      const HandedIn file =
          student.answers.contains("out_parameter") ? student.answers.at("out_parameter") : HandedIn{};
      all +=
          student.label + "=" +
          (file.answer.empty() ? (file.is_unread ? "unread" : file.problem) + "\n" : results.answer_text(file.answer));
    }
    return all;
  }

  std::string notes(std::size_t student) const {
    std::string all;
    for (const FileNote& note : intake.students.at(student).files) {
      if (note.deserves_a_look()) all += note.file + ": " + note.reason + "\n";
    }
    return all;
  }

  SampleCourse sample;
  ResultsFolder results{sample.root() / "out"};
  Intake intake;
};

}  // namespace

TEST_CASE("folders and archives are students, whatever wraps them") {
  const std::string inner = zip_bytes({{"work\\Out_Parameter (1).cu", "two"}, {"__MACOSX/._out_parameter.cu", "x"}});
  const std::initializer_list<ZipEntry> entries{
      {"top/s1/a/out_parameter.cu", "one"}, {"top/s2.zip", inner},   {"top/s3.zip", inner.substr(0, 60)},
      {"top/学生/notes.txt", "x"},          {"top/README.txt", "x"}, {"__MACOSX/top/._s1", "x"}};
  for (const TakenIn& taken : {TakenIn(entries), TakenIn({{"download.zip", zip_bytes(entries)}})}) {
    CHECK(taken.answers() == "s1=one\ns2=two\ns3=unread\n学生=\n");
    CHECK(taken.notes(2).find("s3.zip: it is damaged") != std::string::npos);
    CHECK(taken.intake.strays.size() == 2);
  }
}

TEST_CASE("an answer in a legacy encoding keeps the fingerprint that an earlier run gave it") {
  const std::string earlier = "// 장치 메모리를 할당한다\n";
  const std::string zip = zip_bytes({{"out_parameter.cu", recoded(earlier, "UTF-8", "UHC").value_or("")}});
  REQUIRE(TakenIn(zip).answers() != "class=" + earlier);
  CHECK(TakenIn(zip, earlier).intake.students.at(0).answers.at("out_parameter").answer == fingerprint(earlier));
}

TEST_CASE("a file that fits no encoding costs only its own exercise") {
  const std::string answers =
      TakenIn({{"s1/out_parameter.cu", "\uFEFF// \xFF"}, {"s2/out_parameter.cu", "two"}}).answers();
  CHECK(answers.starts_with("s1=cannot read out_parameter.cu: line 1 is not UTF-8"));
  CHECK(answers.ends_with("s2=two\n"));
}

TEST_CASE("one student's work is one student, and loose files are told apart by their prefixes") {
  CHECK(TakenIn({{"out_parameter.cu", "one"}}).answers() == "class=one\n");
  CHECK(TakenIn({{"s1/lessons/01-pointers/out_parameter.cu", "one"}}).answers() == "s1=one\n");
  CHECK(TakenIn({{"s1_out_parameter.cu", "one"}, {"s2_out_parameter.cu", "two"}}).answers() == "s1=one\ns2=two\n");
}

TEST_CASE("a cloned course's own files are never graded") {
  const TakenIn taken({{"s1/lessons/01-pointers/out_parameter.cu", "skeleton  of out_parameter\r\n"},
                       {"s1/solutions/01-pointers/out_parameter.cu", "solution"},
                       {"s1/docs/sample-class/download/s_1001_5001_out_parameter.cu", "sample"},
                       {"s1/lessons/01-pointers/listings/out_parameter.cu", "listing"},
                       {"s2/lessons/01-pointers/README.md", "page"},
                       {"s2/solutions/01-pointers/out_parameter.cu", "solution"},
                       {"s3/solutions/out_parameter.cu", "mine"},
                       {"s3/lessons/01-pointers/out_parameter.cu", "skeleton of out_parameter"}});
  CHECK(taken.answers() == "s1=skeleton  of out_parameter\ns2=\ns3=mine\n");
  CHECK(taken.intake.students[0].answers.at("out_parameter").is_untouched);
  CHECK(taken.notes(0).empty());
}

TEST_CASE("namesakes stay apart, and each choice has its reason") {
  const TakenIn taken({{"s_1001_5002_out_parameter-1.cu", "new"},
                       {"s_1001_5001_out_parameter.cu", "old"},
                       {"s_LATE_1002_5003_out_paramter.cu", "typo"},
                       {"s_LATE_1002_5004_deep_copy.cu", "x"}});
  CHECK(taken.answers() == "s_1001=new\ns_1002=\n");
  CHECK(taken.notes(0) ==
        "s_1001_5001_out_parameter.cu: s_1001_5002_out_parameter-1.cu was graded, as it was uploaded later\n");
  CHECK(taken.notes(1).ends_with("it is named after no exercise of this assignment; did you mean `out_parameter`?\n"));
  CHECK(taken.intake.students[1].lateness == "marked late by Canvas");
}

TEST_CASE("Blackboard's last attempt counts, and the earlier one is kept") {
  const TakenIn taken({{"Lab_s1_attempt_2026-03-02-00-10-00_out_parameter.cu", "new"},
                       {"Lab_s1_attempt_2026-03-01-10-00-00_out_parameter (3).cu", "old"},
                       {"Lab_s2_attempt_2026-03-01-10-00-00.txt", "receipt"}});
  CHECK(taken.answers() == "s1=new\ns2=\n");
  CHECK(taken.intake.students[0].handed_in == "2026-03-02 00:10:00");
  CHECK(taken.results.answer_text(taken.intake.students[0].earlier_attempts.at(0).answers.at("out_parameter").answer) ==
        "old\n");
}

TEST_CASE("Brightspace's attempts are one student's, and one that changes no answer is none") {
  const TakenIn taken({{"index.html", "a list"},
                       {"71-5 - S - One - Mar 1, 2026 959 PM/out_parameter.cu", "old"},
                       {"71-5 - S - One - Mar 1, 2026 1001 PM/out_parameter.cu", "new"},
                       {"71-5 - S - One - Mar 9, 2026 1205 AM/out_parameter.cu", "new"},
                       {"72-5 - S Two - 1 March, 2026 2359 - a - out_parameter.cu", "flat"},
                       {"73-5 - S Three - 1 maart 2026 2359/out_parameter.cu", "only"}});
  CHECK(taken.answers() == "S - One_71=new\nS Three_73=only\nS Two_72=flat\n");
  CHECK(taken.intake.students[0].handed_in == "2026-03-01 22:01:00");
  CHECK(taken.intake.students[0].earlier_attempts.size() == 1);
  CHECK(taken.intake.students[2].handed_in == "2026-03-01 23:59:00");
  CHECK_THROWS_AS(TakenIn({{"73-5 - S - 1 maart 2026 2359/out_parameter.cu", "one"},
                           {"73-5 - S - 2 maart 2026 2359/out_parameter.cu", "two"}}),
                  UsageError);
}

TEST_CASE("a name that is all ending, or all title, makes no student without a label") {
  CHECK(TakenIn({{"s1/out_parameter.cu", "one"}, {"s2/", ""}, {".tar.gz", "x"}}).answers() == "s1=one\ns2=\n");
  CHECK(TakenIn({{"Lab_s1_attempt_2026-03-01-10-00-00_out_parameter.cu", "one"},
                 {"Lab__attempt_2026-03-01-10-00-00.txt", "receipt"}})
            .answers() == "s1=one\n");
}

TEST_CASE("however one student's zip is damaged, the others are taken in") {
  std::mt19937 random(1);
  for (int trial = 0; trial < 60; ++trial) {
    std::string damaged = zip_bytes({{"a/out_parameter.cu", "one"}, {"deep_copy.cu", "two"}});
    for (int hit = 0; hit < 4; ++hit) damaged[random() % damaged.size()] = static_cast<char>(random());
    if (trial % 3 == 0) damaged.resize(random() % damaged.size());
    const TakenIn taken({{"s1.zip", damaged}, {"s2/out_parameter.cu", "fine"}});
    CHECK(taken.intake.students.size() == 2);
    CHECK(taken.answers().ends_with("s2=fine\n"));
  }
}

TEST_CASE("what cannot be read beats a skeleton and an earlier attempt, but no other answer") {
  const TakenIn taken({{"s1/out_parameter.cu", "skeleton of out_parameter"},
                       {"s1/work.zip", "damaged"},
                       {"s2/out_parameter.cu", "mine"},
                       {"s2/old.zip", "damaged"}});
  CHECK(taken.answers() == "s1=unread\ns2=mine\n");
  CHECK(taken.intake.students[1].answers.at("deep_copy").is_unread);
  CHECK(std::ranges::count(taken.notes(1), '\n') == 1);
  CHECK(TakenIn({{"Lab_s1_attempt_2026-03-01-09-00-00_out_parameter.cu", "old"},
                 {"Lab_s1_attempt_2026-03-01-10-00-00_work.zip", "damaged"},
                 {"Lab_s2_attempt_2026-03-01-09-00-00_work.zip", "damaged"},
                 {"Lab_s2_attempt_2026-03-01-10-00-00_out_parameter.cu", "new"}})
            .answers() == "s1=unread\ns2=new\n");
}

TEST_CASE("a class whose wrapping archive is read only in part is not graded") {
  const std::string wrapped = zip_bytes({{"s1/out_parameter.cu", "one"}, {"s2/deep_copy.cu", "two"}, {"../s3", "x"}});
  CHECK_THROWS_AS(TakenIn({{"download.zip", wrapped}}), UsageError);
}

TEST_CASE("files that are plainly no answers are counted, and still show a clone") {
  std::vector<ZipEntry> entries;
  for (const std::string student : {"s1", "s2", "s3"}) {
    entries.push_back({student + "/solutions/01-pointers/out_parameter.cu", "solution"});
    for (int index = 0; index < 200; ++index) entries.push_back({student + "/build/" + std::to_string(index), "x"});
    entries.push_back({student + "/lessons/01-pointers/README.md", "page"});
    entries.push_back({student + "/build/main.cu", "misnamed"});
  }
  const TakenIn taken(zip_bytes(entries));
  CHECK(taken.answers() == "s1=\ns2=\ns3=\n");
  for (std::size_t index = 0; index < 3; ++index) {
    const std::vector<FileNote>& notes = taken.intake.students.at(index).files;
    CHECK(notes.size() == 9);
    CHECK(notes.back().reason == "195 more, none of them an answer");
    CHECK(taken.notes(index).ends_with("main.cu: it is named after no exercise of this assignment\n"));
  }
}

TEST_CASE("a file past a limit, or outside its folder, costs only itself") {
  std::string nested = zip_bytes({{"out_parameter.cu", "deep"}});
  for (int depth = 0; depth < ArchiveLimits().depth; ++depth) nested = zip_bytes({{"a.zip", nested}});
  const TakenIn taken({{"s1/out_parameter.cu", std::string(limit::source_bytes + 1, ' ')},
                       {"s1/deep_copy.cu", "fine"},
                       {"s2/../s3/out_parameter.cu", "planted"},
                       {"s3/out_parameter.cu", ""},
                       {"s4.zip", nested}});
  CHECK(taken.answers() == "s1=unread\ns2=unread\ns3=it is empty\ns4=unread\n");
  CHECK(taken.notes(0) == "s1/out_parameter.cu: it is larger than the limit of 16 MiB\n");
  CHECK_FALSE(taken.intake.students[0].answers.at("deep_copy").answer.empty());
  CHECK(taken.notes(1).find("leaves its folder") != std::string::npos);
  CHECK(taken.notes(3).find("only 4 deep") != std::string::npos);
}

}  // namespace memlings::classroom
