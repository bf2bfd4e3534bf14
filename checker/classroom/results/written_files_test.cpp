#include "classroom/results/written_files.hpp"

#include <doctest/doctest.h>

#include "support/files.hpp"
#include "support/text.hpp"

namespace memlings::classroom {
namespace {

namespace fs = std::filesystem;

/// A results folder after a run that wrote two pages and a table.
struct GradedOnce {
  GradedOnce() {
    WrittenFiles::write_record(root, {});
    WrittenFiles files(root, {});
    for (const char* name : {"pages/a", "pages/b", "table"}) files.write(name, "first");
    files.finish();
  }

  ScratchDir scratch;
  fs::path root = scratch.path();
};

}  // namespace

TEST_CASE_FIXTURE(GradedOnce, "what nobody changed is replaced or removed, and what a person added stays") {
  write_file_atomically(root / "pages/notes", "mine");
  WrittenFiles files(root, {});
  files.update("pages/a", "second");
  files.remove_stale({"pages"});
  CHECK(read_file(root / "pages/a") == "second");
  CHECK_FALSE(fs::exists(root / "pages/b"));
  CHECK(read_file(root / "pages/notes") == "mine");
  CHECK(files.moved().empty());
}

TEST_CASE_FIXTURE(GradedOnce, "a changed file stays until there is something new to write, and is then kept") {
  for (const char* name : {"pages/a", "pages/b", "table"}) write_file_atomically(root / name, "typed");
  WrittenFiles same(root, {});
  same.update("pages/a", "first");
  same.remove_stale({"pages"});
  same.withdraw("table");
  same.finish();
  CHECK(joined(same.left(), "|") == "pages/a");
  CHECK(joined(same.moved(), "|") == "table is now kept/1/table");
  for (const char* name : {"pages/a", "pages/b", "kept/1/table"}) CHECK(read_file(root / name) == "typed");

  WrittenFiles(root, {}).update("pages/a", "second");
  CHECK(read_file(root / "pages/a") == "second");
  CHECK(read_file(root / "kept/2/pages/a") == "typed");
}

TEST_CASE_FIXTURE(GradedOnce, "a run that never finished still knows its own files") {
  WrittenFiles(root, {}).write("pages/a", "second");
  WrittenFiles(root, {}).write("pages/c", "second");
  WrittenFiles files(root, {});
  files.remove_stale({"pages"});
  CHECK_FALSE(fs::exists(root / "pages"));
  CHECK(files.moved().empty());
}

TEST_CASE_FIXTURE(GradedOnce, "links, and files in the place of a folder, are a person's") {
  write_file_atomically(root / "target", "first");
  fs::remove(root / "table");
  fs::create_symlink(root / "target", root / "table");
  write_file_atomically(root / "more", "mine");
  WrittenFiles files(root, {});
  files.write("table", "second");
  files.write("more/a", "second");
  CHECK(fs::is_symlink(root / "kept/1/table"));
  CHECK(read_file(root / "target") == "first");
  CHECK(read_file(root / "kept/1/more") == "mine");
}

TEST_CASE_FIXTURE(GradedOnce, "a person's file with the very bytes to write stays theirs") {
  write_file_atomically(root / "pages/c", "same");
  WrittenFiles(root, {}).update("pages/c", "same");
  WrittenFiles(root, {}).remove_stale({"pages"});
  CHECK(read_file(root / "pages/c") == "same");
}

TEST_CASE_FIXTURE(GradedOnce, "an input is not touched, whoever wrote it, unless it holds all the results") {
  WrittenFiles files(root, {root / "pages", root.parent_path()});
  files.write("pages/a", "second");
  files.write("table", "second");
  files.remove_stale({"pages"});
  CHECK(read_file(root / "pages/a") == "first");
  CHECK(read_file(root / "pages/b") == "first");
  CHECK(read_file(root / "table") == "second");
}

}  // namespace memlings::classroom
