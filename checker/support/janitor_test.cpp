#include "support/janitor.hpp"

#include <doctest/doctest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "support/child_process.hpp"
#include "support/temporary_paths.hpp"

using namespace memlings;
namespace fs = std::filesystem;

namespace {

/// Makes a mess, in which a grandchild and the janitor hold `output`, and is killed with its whole group.
[[noreturn]] void die_untidily(const fs::path& parent, int output) {
  ::setsid();
  ::setenv("TMPDIR", parent.c_str(), 1);
  const Janitor janitor;
  const ScratchDir scratch;
  write_file_atomically(scratch.path() / "inner/litter", "");
  write_file_atomically(parent / "result", "");
  const ChildProcess child({.arguments = {"sh", "-c", "sleep 600 &"}, .standard_output = output});
  child.wait();
  ::kill(0, SIGKILL);
  std::abort();
}

}  // namespace

TEST_CASE("after SIGKILL no grandchild and no scratch folder stays, and what was finished does") {
  const ScratchDir parent;
  Pipe pipe;
  const pid_t victim = ::fork();
  if (victim == 0) die_untidily(parent.path(), pipe.write_end.get());
  pipe.write_end.close();
  char byte = 0;
  CHECK(::read(pipe.read_end.get(), &byte, 1) == 0);
  ::waitpid(victim, nullptr, 0);
  CHECK(std::vector<fs::path>{fs::directory_iterator(parent.path()), {}} == std::vector{parent.path() / "result"});
}

TEST_CASE("a sweep takes an abandoned folder, and neither one in use nor the user's own") {
  const ScratchDir parent;
  const ScratchDir in_use(parent.path());
  const fs::path abandoned = parent.path() / fresh_temporary_name();
  const fs::path users = parent.path() / "memlings-course";
  write_file_atomically(abandoned / "locked/litter", "");
  fs::permissions(abandoned / "locked", fs::perms::none);
  write_file_atomically(users / "answer.cu", "");
  fs::create_symlink(users, parent.path() / fresh_temporary_name());
  fs::create_symlink(users, abandoned / "link");

  remove_abandoned_folders(parent.path());
  CHECK_FALSE(fs::exists(abandoned));
  CHECK(fs::exists(in_use.path()));
  CHECK(fs::exists(users / "answer.cu"));
}
