#include "course/program_reader.hpp"

#include "course/sample_program.hpp"
#include "support/text.hpp"

namespace memlings {
namespace {

std::string data_of(const ProgramCase& chosen) {
  std::vector<std::string> names;
  for (const auto& [name, place] : chosen.data) names.push_back(name);
  return joined(names, " ");
}

}  // namespace

TEST_CASE_FIXTURE(SampleProgram, "a program needs no driver, no hints and no variants") {
  const Exercise smooth = exercise("smooth");
  CHECK(smooth.file == root() / "lessons/20-labs/smooth/kernels.cu");
  CHECK(smooth.program->given == std::vector<std::string>{"data/four.txt", "main.cu", "smooth.h"});
  CHECK(load_expectations(smooth).variants.empty());
  CHECK(load().find(smooth.file).exercises.front()->name == "smooth");
}

TEST_CASE_FIXTURE(SampleProgram, "no case can read an expected output, an old output or a hidden case's data") {
  for (const char* name : {"four.out", "result.txt"}) write(std::string("lessons/20-labs/smooth/") + name, "3");
  declare("expect = 'four.out'\n", "outputs = ['result.txt']\n");
  write("hidden/20-labs/smooth/cases.toml", "format = 1\n[[case]]\nname = 'secret'\nstdin = 'in.txt'\nexpect = 'x'\n");
  write("hidden/20-labs/smooth/in.txt", "5");
  write("hidden/20-labs/smooth/x", "5");
  const std::vector<ProgramCase> cases = program_cases(exercise("smooth"));
  REQUIRE(cases.size() == 2);
  CHECK(data_of(cases[0]) == "data/four.txt");
  CHECK(data_of(cases[1]) == "data/four.txt in.txt");
  CHECK((!cases[0].is_hidden && cases[1].is_hidden));
  CHECK(cases[1].outputs == std::vector<std::string>{"result.txt"});
}

TEST_CASE_FIXTURE(SampleProgram, "what may hold an answer stays with the instructor") {
  write("lessons/20-labs/smooth/a.out", "\177ELF");
  write("lessons/20-labs/smooth/old.cpp", "solved");
  write("lessons/20-labs/smooth/solution.txt", "solved");
  CHECK(exercise("smooth").program->withheld == std::vector<std::string>{"a.out", "old.cpp", "solution.txt"});
  write("lessons/20-labs/smooth/my_solution.cuh", "solved");
  CHECK(contains(refusal_of([&] { load(); }), "lesson.toml:8: a `*` here takes"));
}

TEST_CASE_FIXTURE(SampleProgram, "hidden cases in another place are refused") {
  for (const std::string name : {"hidden/20-labs/smooth.cpp", "hidden/20-labs/smooth/case.toml",
                                 "lessons/20-labs/smooth/hidden/9.txt", "solutions/20-labs/smooth/cases.toml"}) {
    write(name, "");
    CHECK(refusal_of([&] { load(); }).starts_with(name + ": this would never run"));
    std::filesystem::remove(root() / name);
  }
}

TEST_CASE_FIXTURE(SampleProgram, "a mistake in a case is told with its line") {
  const std::pair<const char*, const char*> mistakes[]{
      {"args = ['data/for.txt']", "the case has no data file `data/for.txt`"},
      {"args = '-n 4'", "`args` must be a list"},
      {"stdin = 'data/for.txt'", "the program's folder has no file `data/for.txt`; did you mean `data/four.txt`?"},
      {"expect = '../lesson.toml'", "`../lesson.toml` is no file inside"},
      {"outputs = ['/etc/passwd']", "`/etc/passwd` is no file inside"},
      {"ignore = [' ', 'time']", "a blank text in `ignore`"},
      {"output_type = 'half'", "`output_type` must be"},
      {"arg = []", "unknown key `arg`"}};
  for (const auto& [line, complaint] : mistakes) {
    declare(line);
    const std::string refusal = refusal_of([&] { load(); });
    CHECK_MESSAGE(refusal.starts_with(std::string("lessons/20-labs/lesson.toml:11: ") + complaint), refusal);
  }
  declare("", "flags = ['-DTILE=4', '-I../other']\n");
  CHECK(contains(refusal_of([&] { load(); }), ":9: `-I../other` is none of"));
  declare("", "", "['*.cuh']");
  CHECK(contains(refusal_of([&] { load(); }), ":8: `submit` must name one"));
}

}  // namespace memlings
