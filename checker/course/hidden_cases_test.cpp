#include "course/hidden_cases.hpp"

#include "course/sample_course.hpp"

using namespace memlings;

namespace {

/// The sample course, and a folder that adds the exercise `own` to it.
struct TwoCourses {
  SampleCourse shipped;
  SampleCourse added;

  TwoCourses() {
    for (const char* folder : {"lessons", "solutions"}) std::filesystem::remove_all(added.root() / folder);
    added.add_lesson("20-labs", {"own"});
  }
  Course load() const { return Course({shipped.root(), added.root()}); }
  std::string driver_of(const std::string& name) const { return driver_source(*load().find(name).exercises.at(0)); }
  std::string refusal() const {
    return added.refusal_of([&] { load(); });
  }
};

}  // namespace

TEST_CASE_FIXTURE(TwoCourses, "hidden cases follow the driver of a shipped exercise and of an added one") {
  added.write("hidden/02-pinned-memory/pin_it.cpp", "\xEF\xBB\xBFhidden");
  added.write("hidden/20-labs/own.cpp", "mine\n");
  CHECK(driver_of("pin_it") == "driver\nhidden\n");
  CHECK(driver_of("own") == "driver\nmine\n");
  CHECK(driver_of("deep_copy") == "driver");
}

TEST_CASE_FIXTURE(TwoCourses, "cases under the name of another folder's driver are hidden too") {
  added.write("lessons/02-pinned-memory/checks/pin_it.cpp", "beside");
  added.write("hidden/02-pinned-memory/pin_it.cpp", "apart");
  const Course course = load();
  CHECK(course.exercises().size() == 4);
  CHECK(hidden_source(*course.find("pin_it").exercises.at(0)) == "apart\nbeside\n");
}

TEST_CASE_FIXTURE(TwoCourses, "a folder may hold nothing but hidden cases, and come before their exercise") {
  const ScratchDir secret;
  write_file_atomically(secret.path() / "hidden/20-labs/own.cpp", "mine");
  const Course course({shipped.root(), secret.path(), added.root()});
  CHECK(driver_source(*course.find("own").exercises.at(0)) == "driver\nmine\n");
}

TEST_CASE("a misplaced file of cases is refused, with its right place") {
  for (const std::string name : {"hidden/02-pinned-memory/pin_it.cu",
                                 "hidden/02-pinned-memory/pin_it.cpp.txt",
                                 "hidden/pin_it.cpp",
                                 "hidden/02-pinned-memory/Pin_It.cpp",
                                 "hidden/02/pin_it.cpp",
                                 "hidden/01-pointers/pin_it.cpp",
                                 "hidden/02-pinned-memory/checks/pin_it.cpp",
                                 "Hidden/02-pinned-memory/pin_it.cpp",
                                 "checks/pin_it.cpp",
                                 "hidden-cases/pin_it.cpp",
                                 "pin_it.cpp",
                                 "lessons/pin_it.cpp",
                                 "lessons/02-pinned-memory/pin_it.cpp",
                                 "lessons/02-pinned-memory/checks/pin_it.cu",
                                 "lessons/02-pinned-memory/checks/pin_it.cuh",
                                 "lessons/02-pinned-memory/checks/more/pin_it.cpp",
                                 "lessons/02-pinned-memory/hidden/pin_it.cpp",
                                 "lessons/02-pinned/checks/pin_it.cpp",
                                 "lessons/20-labs/checks/pin_it.cpp",
                                 "solutions/02-pinned-memory/pin_it.cpp"}) {
    const TwoCourses courses;
    courses.added.write(name, "cases");
    CHECK(courses.refusal() == name + ": this would never run; the hidden cases of `pin_it` belong in " +
                                   (courses.added.root() / "hidden/02-pinned-memory/pin_it.cpp").string());
  }
}

TEST_CASE("a stray file beside an added exercise's driver or among the hidden cases is refused") {
  for (const std::string name :
       {"lessons/20-labs/checks/own.cu", "lessons/20-labs/checks/own.hidden.cpp", "lessons/20-labs/checks/more.cpp",
        "lessons/20-labs/own_hidden.cpp", "lessons/20-labs/hidden/own.cpp", "hidden/20-labs/notes.txt", "hidden",
        "lessons/20-labs/checks/own_hidden.h"}) {
    const TwoCourses courses;
    courses.added.write(name, "cases");
    CHECK(courses.refusal().starts_with(name + ": "));
  }
}

TEST_CASE_FIXTURE(TwoCourses, "a mistyped name gets a suggestion") {
  added.write("hidden/02-pinned-memory/pin_ti.cpp", "cases");
  CHECK(refusal() ==
        "hidden/02-pinned-memory/pin_ti.cpp: hidden cases belong in hidden/LESSON/NAME.cpp, and there is no exercise "
        "`pin_ti`; did you mean `pin_it`?");
}

TEST_CASE_FIXTURE(TwoCourses, "a link to hidden cases that are gone is refused") {
  std::filesystem::create_directory_symlink("unmounted", added.root() / "hidden");
  CHECK(refusal().starts_with("hidden: "));
}

TEST_CASE_FIXTURE(TwoCourses, "an exercise may have the word in its own name") {
  added.add_lesson("21-faces", {"hidden_faces"});
  added.write("lessons/21-faces/checks/hidden_faces.reference", "recorded");
  added.write("lessons/21-faces/checks/hidden_faces.cuh", "helpers");
  CHECK(driver_of("hidden_faces") == "driver");
  added.write("lessons/21-faces/checks/hidden_faces.hidden.h", "cases");
  CHECK(refusal().starts_with("lessons/21-faces/checks/hidden_faces.hidden.h: "));
}

TEST_CASE_FIXTURE(TwoCourses, "clutter, drafts and a class's files are not taken for cases") {
  for (const char* name : {"hidden/.DS_Store", "hidden/20-labs/.own.cpp.swp", "hidden/20-labs/own.cpp~",
                           "hidden/20-labs/own.cpp:Zone.Identifier", "lessons/20-labs/checks/own.cuh",
                           "lessons/20-labs/checks/own.cpp.orig", "lessons/20-labs/checks/draft.cpp",
                           "lessons/20-labs/draft.cu", "class/student/own.cpp"}) {
    added.write(name, "other");
  }
  CHECK(driver_of("own") == "driver");
}
