#include "support/files.hpp"

#include <doctest/doctest.h>
#include <sys/stat.h>

#include "support/errors.hpp"

using namespace memlings;

TEST_CASE("a written file reads back, and one over the limit is refused") {
  const ScratchDir dir;
  write_file_atomically(dir.path() / "new/a.txt", "hello");
  CHECK(read_file(dir.path() / "new/a.txt") == "hello");
  CHECK_THROWS_AS(read_file(dir.path() / "new/a.txt", 4), UsageError);
  CHECK_THROWS_AS(read_file(dir.path()), UsageError);
  CHECK_THROWS_AS(read_file("/dev/zero"), UsageError);
}

TEST_CASE("a write that fails leaves no draft, and what is no regular file stays") {
  const ScratchDir dir;
  std::filesystem::create_directory(dir.path() / "folder");
  REQUIRE(::mkfifo((dir.path() / "pipe").c_str(), 0600) == 0);
  CHECK_THROWS_AS(write_file_durably(dir.path() / "folder", "text"), ToolError);
  CHECK_THROWS_AS(write_file_durably(dir.path() / "pipe", "text"), ToolError);
  CHECK(std::distance(std::filesystem::directory_iterator(dir.path()), {}) == 2);
}
