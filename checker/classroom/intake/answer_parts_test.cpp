#include "classroom/intake/answer_parts.hpp"

#include "classroom/archives/zip_writer.hpp"
#include "course/sample_program.hpp"
#include "course/tasks.hpp"
#include "support/record.hpp"

namespace memlings::classroom {
namespace {

struct LabClass : SampleProgram {
  void receive(const std::vector<ZipEntry>& entries) {
    write("class.zip", zip_bytes(entries));
    const Course course = load();
    assignment.exercises = choose_assignment(course, {.lessons = {"smooth", "pin_it"}}).exercises;
    intake = take_in({root() / "class.zip", std::nullopt, root()}, course, assignment, results);
  }

  FileTexts answer(std::size_t student, const std::string& name = "smooth") const {
    return unpacked(results.answer_text(intake.students.at(student).answers.at(name).answer), name + ".cu");
  }

  Assignment assignment;
  ResultsFolder results{root() / "out"};
  Intake intake;
};

}  // namespace

TEST_CASE_FIXTURE(LabClass, "only the files under `submit` come from a student") {
  const std::string source = "#include \"sizes.cuh\"\n#include \"smooth.h\"\n";
  receive({{"smooth/s1/work/Kernels (1).cu", source},
           {"smooth/s1/work/sizes.cuh", "64"},
           {"smooth/s1/old/sizes.cuh", "32"},
           {"smooth/s1/work/main.cu", "forged"},
           {"smooth/s1/work/smooth.h", "forged"},
           {"smooth/s2/lessons/20-labs/smooth/kernels.cu", "skeleton\r\n"},
           {"smooth/s2/solutions/20-labs/smooth/kernels.cu", "solution\n"},
           {"smooth/s3/my_kernels_final.cu", "renamed"}});
  REQUIRE(intake.students.size() == 3);
  CHECK(answer(0) == FileTexts{{"kernels.cu", source}, {"sizes.cuh", "64\n"}});
  CHECK(intake.students[1].answers.at("smooth").is_untouched);
  CHECK(answer(2) == FileTexts{{"kernels.cu", "renamed\n"}});
}

TEST_CASE_FIXTURE(LabClass, "on Canvas, the newest upload of each loose file counts") {
  write("lessons/02-pinned-memory/given.h", "the course's");
  const std::string source = "#include \"util.h\"\n#include \"given.h\"\n";
  receive({{"s1_1001_5001_kernels.cu", "old"},
           {"s1_1001_5002_kernels-1.cu", "new"},
           {"s1_1001_5003_pin_it.cu", source},
           {"s1_1001_5004_util.h", "old"},
           {"s1_1001_5005_util-1.h", "new"},
           {"s1_1001_5006_util2.h", "another"},
           {"s1_1001_5007_given.h", "forged"}});
  CHECK(answer(0) == FileTexts{{"kernels.cu", "new\n"}});
  CHECK(answer(0, "pin_it") == FileTexts{{"pin_it.cu", source}, {"util.h", "new\n"}});
}

TEST_CASE_FIXTURE(LabClass, "what `submit` packs is one student's, with each answer's own headers") {
  declare("", "", R"(["kernels.cu", "*.cu", "*.cuh"])");
  receive({{"smooth/kernels.cu", "#include \"util.cuh\"\n"},
           {"smooth/util.cuh", "a"},
           {"smooth/more.cu", "more"},
           {"pin_it/pin_it.cu", "#include \"util.cuh\"\n"},
           {"pin_it/util.cuh", "b"}});
  REQUIRE(intake.students.size() == 1);
  CHECK(answer(0).at("util.cuh") == "a\n");
  CHECK(answer(0).at("more.cu") == "more\n");
  CHECK(answer(0).at("main.cu") == "#include \"smooth.h\"\n");
  CHECK(answer(0, "pin_it").at("util.cuh") == "b\n");
}

TEST_CASE_FIXTURE(LabClass, "a header that is no text is left to a person, but only if it is needed") {
  const std::string binary("\0\1\2\xff\0\0\3", 7);
  receive(
      {{"s1/kernels.cu", "#include \"a.cuh\"\n"}, {"s1/a.cuh", binary}, {"s2/kernels.cu", "x"}, {"s2/a.cuh", binary}});
  CHECK(intake.students.at(0).answers.at("smooth").is_unread);
  CHECK(answer(1) == FileTexts{{"kernels.cu", "x\n"}});
}

TEST_CASE_FIXTURE(LabClass, "an answer is kept with its student's own task, whatever its mark says") {
  declare("[[exercise.parameter]]\ntext = 'skeleton'\nbecomes = '@N@'\nfrom = 1\nto = 1000000\n");
  assignment.secret = "0123456789abcdef";
  assignment.students = {{"s1", {}}, {"s2", {}}, {"s3", {}}};
  const auto task_of = [&](const char* id) { return draw_task(exercise("smooth"), assignment.secret, id); };
  receive({{"s1/kernels.cu", code_of(original_skeleton(with_task(exercise("smooth"), task_of("s1"))))},
           {"s2/kernels.cu", task_mark(task_of("s1"))},
           {"s3/kernels.cu", task_mark({{"from", "another secret"}})},
           {"s4/kernels.cu", "not on the roster"}});
  CHECK(intake.students.at(0).answers.at("smooth").is_untouched);
  CHECK(answer(1).at("/task") == to_record(task_of("s2")));
  CHECK(contains(answer(2).at("/doubt"), "may have changed since the handout"));
  CHECK(contains(answer(3).at("/doubt"), "no single row of the roster has `s4`"));
}

}  // namespace memlings::classroom
