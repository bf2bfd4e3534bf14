#include "course/sample_course.hpp"

using namespace memlings;

TEST_CASE("an exercise is found by its name or its path") {
  const SampleCourse sample;
  const Course course = sample.load();
  for (const char* typed :
       {"pin_it", "Pin-It", "pin_it.cu", "./lessons/02-pinned-memory/pin_it.cu", "lessons\\02\\pin_it.cu"}) {
    const Selection selection = course.find(typed);
    CHECK_FALSE(selection.is_lesson);
    CHECK(selection.exercises.at(0)->name == "pin_it");
  }
}

TEST_CASE("a lesson is found by its number, its name or its path") {
  const SampleCourse sample;
  const Course course = sample.load();
  for (const char* typed :
       {"1", "01", "pointers", "01-pointers", "lessons/01-pointers/", "lessons/01-pointers/README.md"}) {
    const Selection selection = course.find(typed);
    CHECK(selection.is_lesson);
    CHECK(selection.exercises.size() == 2);
  }
}

TEST_CASE("a mistyped name gets a suggestion only if one is near") {
  const SampleCourse sample;
  const auto refusal = [&](const char* typed) { return sample.refusal_of([&] { sample.load().find(typed); }); };
  CHECK(refusal("pin_ti") == "there is no exercise or lesson `pin_ti`; did you mean `pin_it`?");
  CHECK(refusal("deep") == "there is no exercise or lesson `deep`; did you mean `deep_copy`?");
  CHECK(refusal("10") == "there is no exercise or lesson `10`; `memlings list` shows them");
  CHECK(refusal("mine.cu").ends_with("use `memlings run`"));
}

TEST_CASE("an added course's lessons fall into order, and join those of the same name") {
  const SampleCourse sample;
  const SampleCourse added;
  std::filesystem::remove_all(added.root() / "lessons");
  added.add_lesson("00-warm-up", {"hello"});
  added.add_lesson("01-pointers", {"private_one"});
  const Course course({sample.root(), added.root()});
  std::string names;
  for (const Exercise* exercise : course.exercises()) names += exercise->name + " ";
  CHECK(names == "hello out_parameter deep_copy private_one pin_it ");
  CHECK(course.find("private_one").exercises.at(0)->solution == added.root() / "solutions/01-pointers/private_one.cu");
}

TEST_CASE("a lesson folder without its manifest is not skipped") {
  const SampleCourse sample;
  sample.write("lessons/03-half-made/README.md", "");
  CHECK(sample.refusal_of([&] { sample.load(); }).starts_with("cannot read lessons/03-half-made/lesson.toml"));
}
