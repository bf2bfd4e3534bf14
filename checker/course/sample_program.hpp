#pragma once
#include "course/sample_course.hpp"

namespace memlings {

/// For tests: the sample course, with the program `smooth` in a third lesson.
class SampleProgram : public SampleCourse {
 public:
  SampleProgram() {
    write("lessons/20-labs/smooth/main.cu", "#include \"smooth.h\"\n");
    write("lessons/20-labs/smooth/smooth.h", "given header\n");
    write("lessons/20-labs/smooth/kernels.cu", "skeleton\n");
    write("lessons/20-labs/smooth/data/four.txt", "1 2 3 4\n");
    write("solutions/20-labs/smooth/kernels.cu", "solution\n");
    declare("");
  }

  /// `case_keys` start at line 11 if there are no `keys`, which start at line 9.
  void declare(const std::string& case_keys, const std::string& keys = "",
               const std::string& submit = R"(["kernels.cu", "*.cuh"])") const {
    write("lessons/20-labs/lesson.toml",
          "format = 1\ntitle = \"Labs\"\n[[exercise]]\nname = \"smooth\"\nkind = \"program\"\npoints = 20\n"
          "sources = [\"main.cu\", \"*.cu\"]\nsubmit = " +
              submit + "\n" + keys + "[[exercise.case]]\nname = \"first\"\n" + case_keys);
  }
};

}  // namespace memlings
