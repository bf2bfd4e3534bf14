#include "judge/authoring/program_import.hpp"

#include <doctest/doctest.h>

#include "compile/test_folder.hpp"
#include "judge/authoring/makefile_words.hpp"
#include "support/errors.hpp"

namespace memlings {

TEST_CASE("a Makefile gives the flags that hold for every build") {
  const MakefileWords words = read_makefile_words(
      "TILE ?= 16\nFLAGS=-O2 -DTILE=$(TILE) -I include -I/usr/local/cuda/include # -DOLD\n"
      "ifeq ($(DEBUG),1)\nFLAGS += -DDEBUG\nendif\ntrace: FLAGS += -DTRACE\n"
      "lab: main.o kernels.cu\n\tnvcc --use_fast_math -o $@ $^\nclean:\n\trm -f old.o\n");
  CHECK(words.flags == std::vector<std::string>{"-DTILE=16", "-Iinclude", "--use_fast_math"});
  CHECK(words.other_flags == std::vector<std::string>{"-O2", "-I/usr/local/cuda/include", "-DDEBUG", "-DTRACE"});
  CHECK(words.stems == std::vector<std::string>{"main", "kernels"});
}

TEST_CASE_FIXTURE(TestFolder, "a working program becomes a solution, and a skeleton with empty kernels") {
  write("main.cu", "#include \"kernel.cu\"\nint main(int, char** argv) { return run(argv[1]); }\n");
  write("kernel.cu", "__global__ void twice(int* a) { if (a) { *a *= 2; } }\r\n");
  write("data/1.txt", "1");
  write("data/expected_1.txt", "2");
  write("lab", "\177ELF");
  const auto [exercise, remarks] = import_program({path()});
  CHECK(exercise.keys.find(R"(sources = ["main.cu"]
submit = ["kernel.cu", "*.cuh"])") != std::string::npos);
  CHECK(exercise.keys.find(R"(args = ["data/1.txt"])") != std::string::npos);
  CHECK(exercise.keys.find("expected") == std::string::npos);
  CHECK(exercise.files.at("kernel.cu") == "__global__ void twice(int* a) {\n  // TODO: Write this kernel.\n}\n");
  CHECK(exercise.solution == FileTexts{{"kernel.cu", "__global__ void twice(int* a) { if (a) { *a *= 2; } }\n"}});
  CHECK_FALSE(exercise.files.contains("lab"));

  write("other.cu", "int main() {}\n");
  CHECK_THROWS_WITH_AS(import_program({path()}), doctest::Contains("main.cu, other.cu"), UsageError);
  write("Makefile", "lab: main.cu\n");
  CHECK_FALSE(import_program({path()}).exercise.files.contains("other.cu"));
}

}  // namespace memlings
