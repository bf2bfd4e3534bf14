#include "support/sandbox/permissions.hpp"

#include <doctest/doctest.h>

#include "support/sandbox/test_mechanisms.hpp"

using namespace memlings;
using namespace memlings::sandbox;
namespace fs = std::filesystem;

namespace {

/// An autograder's folder, with the tools among its secrets. Any user may read and write all of it.
struct OpenTree {
  OpenTree() {
    for (const char* name : {"seed", "results/results.json", "source/solution", "source/tools/lib/library"}) {
      write_file_atomically(top / name, "text\n");
    }
    fs::permissions(top, fs::perms::all);
    for (const auto& entry : fs::recursive_directory_iterator(top)) fs::permissions(entry, fs::perms::all);
  }

  bool allows(const std::string& script) const {
    return run_script(Mechanism::permissions, "cd " + top.string() + " && " + script, readable).succeeded();
  }

  ScratchDir folder;
  fs::path top = folder.path();
  Paths readable{top / "source/tools/lib"};
};

}  // namespace

TEST_CASE("once a folder is closed, a command reads its tools and nothing else there") {
  if (!is_usable(Mechanism::permissions)) return;
  const OpenTree tree;
  CHECK(tree.allows("cat seed"));
  CHECK_THROWS_AS(require_closed({tree.top}, tree.readable), UsageError);
  close_to_strangers(tree.top, tree.readable);
  CHECK_NOTHROW(require_closed({tree.top}, tree.readable));
  CHECK(tree.allows("cat source/tools/lib/library"));
  for (const char* script : {"cat seed", "cat source/solution", "cat results/results.json", "ls source", "rm seed",
                             "echo > results/results.json", "echo > source/new", "mv results elsewhere"}) {
    CHECK_MESSAGE(!tree.allows(script), script);
  }
}

TEST_CASE("each way to a secret is refused by name") {
  if (!is_usable(Mechanism::permissions)) return;
  using enum fs::perms;
  for (const auto& [name, right] : {std::pair{"seed", others_read},
                                    {"seed", others_write},
                                    {"results", others_exec},
                                    {"source/solution", others_read},
                                    {"source/tools", others_write}}) {
    const OpenTree tree;
    close_to_strangers(tree.top, tree.readable);
    fs::permissions(tree.top / name, right, fs::perm_options::add);
    CHECK_THROWS_WITH_AS(require_closed({tree.top}, tree.readable), doctest::Contains(name), UsageError);
  }
  const OpenTree replaceable;
  close_to_strangers(replaceable.top / "results", {});
  CHECK_THROWS_AS(require_closed({replaceable.top / "results"}, {}), UsageError);
}

TEST_CASE("closing follows no link") {
  const OpenTree tree;
  fs::create_symlink(tree.top / "seed", tree.top / "source/link");
  close_to_strangers(tree.top / "source", tree.readable);
  CHECK(fs::status(tree.top / "seed").permissions() == fs::perms::all);
  CHECK(fs::status(tree.top / "source/solution").permissions() == fs::perms::owner_all);
}

TEST_CASE("what one command leaves in a public folder, the next cannot read") {
  if (!is_usable(Mechanism::permissions)) return;
  const OpenTree tree;
  CHECK(tree.allows("umask 0; echo hidden > note && cat note"));
  CHECK_FALSE(tree.allows("cat note"));
}

TEST_CASE("a command never stays root, even if only root can reach its tools") {
  if (!is_usable(Mechanism::permissions)) return;
  const ScratchDir closed;
  CHECK_THROWS_WITH_AS(run_script(Mechanism::permissions, "true", {closed.path()}),
                       doctest::Contains("other users cannot reach"), ToolError);
}
