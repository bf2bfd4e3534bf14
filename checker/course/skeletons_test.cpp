#include "course/skeletons.hpp"

#include "course/sample_course.hpp"
#include "support/capture.hpp"

using namespace memlings;

namespace {

struct Checkout {
  SampleCourse sample;
  Exercise exercise = sample.exercise("pin_it");

  void edit(std::string_view text) const { write_file_atomically(exercise.file, text); }
  std::string skeleton_at_next_start() const {
    keep_skeleton(exercise);
    return original_skeleton(exercise);
  }
  void commit() const {
    const Command command{
        .arguments = {"sh", "-c",
                      "git init -q && git add lessons && git -c user.name=a -c user.email=a@a commit -qm a"},
        .environment = {"GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE", "GIT_CONFIG_GLOBAL=/dev/null"},
        .working_dir = sample.root()};
    REQUIRE(capture(command).succeeded());
  }
};

bool lacks_git() {
  return !capture({.arguments = {"sh", "-c", "command -v git"}}).succeeded();
}

}  // namespace

TEST_CASE_FIXTURE(Checkout, "a reset needs no git, and never overwrites a backup") {
  keep_skeleton(exercise);
  edit("first try");
  CHECK(skeleton_at_next_start() == "skeleton of pin_it");
  const auto first_backup = restore_skeleton(exercise);
  edit("second try");
  const auto second_backup = restore_skeleton(exercise);
  CHECK(read_file(first_backup.at(0)) == "first try");
  CHECK(read_file(second_backup.at(0)) == "second try");
  CHECK(read_file(exercise.file) == "skeleton of pin_it");
  CHECK(restore_skeleton(exercise).empty());
}

TEST_CASE_FIXTURE(Checkout, "a reset brings back a deleted file") {
  keep_skeleton(exercise);
  std::filesystem::remove(exercise.file);
  CHECK(restore_skeleton(exercise).empty());
  CHECK(read_file(exercise.file) == "skeleton of pin_it");
}

TEST_CASE_FIXTURE(Checkout, "git tells a new skeleton from the student's work") {
  if (lacks_git()) return;
  commit();
  edit("edited before the first start");
  CHECK(skeleton_at_next_start() == "skeleton of pin_it");

  edit("pulled");
  commit();
  CHECK(skeleton_at_next_start() == "pulled");

  edit("checked, then committed");
  note_attempt(exercise, "checked, then committed");
  commit();
  CHECK(skeleton_at_next_start() == "pulled");

  forget_attempt(exercise);
  CHECK(skeleton_at_next_start() == "checked, then committed");
}
