#include "course/lesson_material.hpp"

#include "course/sample_course.hpp"

using namespace memlings;

namespace {

using Names = std::set<std::string>;

Names as_names(const std::vector<std::filesystem::path>& paths) {
  return {paths.begin(), paths.end()};
}

LessonMaterial material_with(const Names& names, const std::string& page = "") {
  const SampleCourse sample;
  for (const std::string& name : names) sample.write("lessons/02-pinned-memory/" + name, "text");
  sample.write("lessons/02-pinned-memory/README.md", page);
  if (names.contains("a.out")) sample.write("lessons/02-pinned-memory/a.out", "\177ELF");
  const Lesson lesson = sample.load().lessons().at(1);
  return lesson_material(lesson, lesson.folder);
}

}  // namespace

TEST_CASE("a page takes its pictures, listings, headers and data along") {
  const Names names{"README.md", "pin_it.svg", "listings/ask.cu", "pin_it.cuh", "data/input.txt", "slides.pdf"};
  CHECK(as_names(material_with(names).given) == names);
}

TEST_CASE("a program's file that holds a kernel may hold its answer, whatever its name") {
  const ScratchDir lab;
  write_file_atomically(lab.path() / "old.txt", "__global__ void add(float* a) { *a += 1; }");
  write_file_atomically(lab.path() / "data.txt", "1 2 3");
  CHECK(may_hold_a_programs_answer(lab.path(), "old.txt"));
  CHECK_FALSE(may_hold_a_programs_answer(lab.path(), "data.txt"));
}

TEST_CASE("what may hold an answer or the hints is withheld") {
  const Names names{"pin_it (copy).cu", "mine.CU",        "old/pin_it.cu",      "pin_it.txt", "a.out",
                    "report.html",      "submission.zip", "lesson - Copy.toml", "fix.patch",  "Solutions/notes.md"};
  const LessonMaterial material = material_with(names);
  CHECK(as_names(material.withheld) == names);
  CHECK(as_names(material.given) == Names{"README.md"});
}

TEST_CASE("a link takes a withheld file along, but never a backup, an exercise's file or the manifest") {
  const LessonMaterial material =
      material_with({"my data.zip", "demo.cu", "pin_it.cu.backup-1", "#lesson.toml#", "listings/ask.cu.bak"},
                    "[a](my%20data.zip) [b](./demo.cu) [c](pin_it.cu.backup-1) [d](pin_it.cu) [e](lesson.toml)");
  CHECK(as_names(material.given) == Names{"README.md", "demo.cu", "my data.zip"});
  CHECK(material.withheld.empty());
}
