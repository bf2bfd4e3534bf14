#include "course/workspace.hpp"

#include "course/sample_course.hpp"

using namespace memlings;

TEST_CASE("filling a workspace again adds and renews, but overwrites no edit") {
  const SampleCourse sample;
  const ScratchDir folder;
  const std::filesystem::path lesson = folder.path() / "lessons/01-pointers";
  const auto fill = [&] { return fill_workspace(workspace_at(folder.path()), sample.load(), {}); };
  CHECK(fill().added.size() == 5);
  CHECK_FALSE(std::filesystem::exists(lesson / "checks"));

  write_file_atomically(lesson / "deep_copy.cu", "my work");
  sample.write("lessons/01-pointers/deep_copy.cu", "a new skeleton");
  sample.write("lessons/01-pointers/out_parameter.cu", "another new skeleton");
  sample.add_lesson("03-mapped", {"zero_copy"});
  const WorkspaceChanges changes = fill();
  CHECK(changes.added.size() == 2);
  CHECK(changes.renewed == std::vector<std::string>{"lessons/01-pointers/out_parameter.cu"});
  CHECK(changes.edited == std::vector<std::string>{"lessons/01-pointers/deep_copy.cu"});
  CHECK(read_file(lesson / "out_parameter.cu") == "another new skeleton");

  write_file_atomically(folder.path() / ".memlings/workspace.toml", "damaged");
  CHECK(fill().edited.size() == 1);
  CHECK(read_file(lesson / "deep_copy.cu") == "my work");
}

TEST_CASE("a workspace gets the manual's figures that a page shows, and nothing else that it links to") {
  const SampleCourse sample;
  const ScratchDir folder;
  for (const char* name : {"docs/speed.svg", "docs/answer.cu", "secret.md"}) sample.write(name, "text");
  sample.write("lessons/01-pointers/README.md",
               "![a](../../docs/speed.svg#top) [b](../../docs/answer.cu) [c](../../docs/../secret.md)");
  fill_workspace(workspace_at(folder.path()), sample.load(), {});
  CHECK(read_file(folder.path() / "docs/speed.svg") == "text");
  CHECK_FALSE(std::filesystem::exists(folder.path() / "docs/answer.cu"));
  CHECK_FALSE(std::filesystem::exists(folder.path() / "secret.md"));
}

TEST_CASE("the nearest workspace upward is found, with its courses, and else the home") {
  const SampleCourse sample;
  const ScratchDir folder;
  const std::filesystem::path root = folder.path() / "我的 \"work\"";
  fill_workspace({.root = root, .added_courses = {root / "private"}}, sample.load(), {});
  const Workspace found = find_workspace(root / "lessons/01-pointers", sample.root());
  CHECK(found.root == root);
  CHECK(found.has_copies);
  CHECK(found.added_courses == std::vector{root / "private"});
  CHECK(find_workspace(folder.path(), sample.root()).root == sample.root());
  CHECK_FALSE(find_workspace(root / "checkout/lessons", root / "checkout").has_copies);
}
