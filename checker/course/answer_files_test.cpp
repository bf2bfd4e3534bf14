#include "course/answer_files.hpp"

#include "course/progress.hpp"
#include "course/sample_program.hpp"
#include "course/skeletons.hpp"

namespace memlings {

TEST_CASE_FIXTURE(SampleProgram, "a program's answer is the files under `submit`, and any of them undoes a pass") {
  const Exercise smooth = exercise("smooth");
  keep_skeleton(smooth);
  write("lessons/20-labs/smooth/kernels.cu", "#include \"mine.h\"\n");
  write("lessons/20-labs/smooth/sizes.cuh", "64");
  write("lessons/20-labs/smooth/mine.h", "");
  const std::string answer = read_answer(smooth, smooth.file).value();
  CHECK(files_of(smooth, answer) == FileTexts{{"kernels.cu", "#include \"mine.h\"\n"}, {"sizes.cuh", "64"}});
  CHECK(read_answer(smooth, smooth.program->folder) == answer);
  CHECK(read_answer(smooth, smooth.program->folder / "main.cu") == answer);
  CHECK(includes_left_out(smooth, smooth.file) == std::vector<std::string>{"mine.h"});

  Progress progress(root() / "state", [](const std::string& warning) { FAIL(warning); });
  progress.record_check(smooth, answer, true);
  CHECK(progress.is_done(smooth));
  write("lessons/20-labs/smooth/sizes.cuh", "65");
  CHECK_FALSE(progress.is_done(smooth));

  CHECK(read_file(restore_skeleton(smooth).at(0)) == "#include \"mine.h\"\n");
  CHECK(read_file(smooth.file) == "skeleton\n");
  CHECK(read_file(smooth.program->folder / "sizes.cuh") == "65");
}

TEST_CASE_FIXTURE(SampleCourse, "an ordinary answer brings the headers that it includes and the skeleton does not") {
  const std::string folder = "lessons/02-pinned-memory/";
  write(folder + "pin_it.cu", "#include \"given.h\"\n");
  write(folder + "given.h", "");
  const Exercise pin_it = exercise("pin_it");
  keep_skeleton(pin_it);
  CHECK(read_answer(pin_it, pin_it.file) == "#include \"given.h\"\n");

  const std::string source =
      "\xEF\xBB\xBF # include \"inc\\a.cuh\"\r\n#include \"given.h\"\r\n#include \"../far.h\"\r\n";
  write(folder + "pin_it.cu", source);
  write(folder + "inc/a.cuh", "#include \"b.h\"");
  write(folder + "inc/b.h", "#include \"a.cuh\"");
  write(folder + "unused.h", "");
  write("lessons/far.h", "");
  CHECK(files_to_hand_in("pin_it", read_answer(pin_it, pin_it.file).value()) ==
        FileTexts{{"pin_it/pin_it.cu", source},
                  {"pin_it/inc/a.cuh", "#include \"b.h\""},
                  {"pin_it/inc/b.h", "#include \"a.cuh\""}});
  CHECK(includes_left_out(pin_it, pin_it.file) == std::vector<std::string>{"../far.h"});
}

}  // namespace memlings
