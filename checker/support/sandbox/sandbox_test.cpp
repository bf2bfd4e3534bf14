#include "support/sandbox/sandbox.hpp"

#include <doctest/doctest.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>

#include "support/capture.hpp"
#include "support/sandbox/confinement.hpp"
#include "support/sandbox/test_mechanisms.hpp"
#include "support/sandbox/worker.hpp"

using namespace memlings;
using namespace memlings::sandbox;

namespace {

/// What `choose_mechanism` says in a process without bubblewrap, whose kernel may seem to lack Landlock too.
std::string choice_without_bubblewrap(bool has_landlock, Isolation isolation, const char* wanted = "",
                                      Machine machine = Machine::lasting) {
  const auto choose = [&](const std::atomic<bool>&) {
    ::setenv("PATH", "/nonexistent", 1);
    ::setenv("MEMLINGS_SANDBOX", wanted, 1);
    constexpr unsigned landlock_create_ruleset = 444;
    std::array<sock_filter, 4> filter{
        {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0), BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, landlock_create_ruleset, 0, 1),
         BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS), BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)}};
    const sock_fprog program{filter.size(), filter.data()};
    ::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    if (!has_landlock) ::prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program);
    return std::string(name_of(choose_mechanism(isolation, machine)));
  };
  return run_in_worker(choose, std::filesystem::temp_directory_path(), {}).value;
}

}  // namespace

TEST_CASE("with neither mechanism there is a refusal that gives both reasons, unless isolation is waived") {
  for (const char* words : {"cannot start bwrap", "does not offer Landlock", "--no-sandbox"}) {
    CHECK_THROWS_WITH_AS(choice_without_bubblewrap(false, Isolation::required), doctest::Contains(words), UsageError);
  }
  CHECK(choice_without_bubblewrap(false, Isolation::waived) == "none");
  CHECK_THROWS_WITH_AS(choice_without_bubblewrap(true, Isolation::required, "chroot"),
                       doctest::Contains("not 'chroot'"), UsageError);
}

TEST_CASE("Landlock stands in for bubblewrap") {
  if (usable_mechanisms().back() != Mechanism::landlock) return;
  CHECK(choice_without_bubblewrap(true, Isolation::required) == "landlock");
}

TEST_CASE("file permissions stand in for both, and only on a disposable machine") {
  if (!is_usable(Mechanism::permissions)) return;
  CHECK(choice_without_bubblewrap(false, Isolation::required, "", Machine::disposable) == "permissions");
  CHECK_THROWS_WITH_AS(choice_without_bubblewrap(false, Isolation::required, "permissions"),
                       doctest::Contains("not 'permissions'"), UsageError);
}

TEST_CASE("a tool writes to its own folder, reads what it is given, and has nothing else") {
  const ScratchDir outside;
  const std::string dir = outside.path();
  write_file_atomically(dir + "/given", "given\n");
  write_file_atomically(dir + "/secret", "secret\n");
  ::setenv("TEST_TOKEN", "token", 1);
  for (const Mechanism mechanism : usable_mechanisms()) {
    INFO(name_of(mechanism));
    const auto run = [&](const std::string& script) { return run_script(mechanism, script, {dir + "/given"}); };
    CHECK(run("echo own > file && cat file " + dir + "/given && echo [$TEST_TOKEN]").output == "own\ngiven\n[]\n");
    for (const std::string& script :
         {"cat " + dir + "/secret", "echo x > " + dir + "/given", "echo x > " + dir + "/new", "rm " + dir + "/given",
          "chmod 0 " + dir + "/given", "ln -s " + dir + "/secret link", std::string("head -c 1 /dev/zero"),
          "kill -0 " + std::to_string(::getpid()), "cat /proc/" + std::to_string(::getpid()) + "/environ"}) {
      CHECK_MESSAGE(!run(script).succeeded(), script);
    }
    CHECK(read_file(dir + "/given") == "given\n");
  }
}

TEST_CASE("a tool cannot open its own output, whoever it runs as") {
  const ScratchDir closed;
  for (const Mechanism mechanism : usable_mechanisms()) {
    CHECK_FALSE(run_script(mechanism, "true < /proc/self/fd/1", {closed.path()}).succeeded());
  }
}

TEST_CASE("under Landlock root becomes nobody, unless only root can reach the tools") {
  if (usable_mechanisms().back() != Mechanism::landlock) return;
  const bool can_change_user = is_usable(Mechanism::permissions);
  const std::string own_id = std::to_string(::geteuid()) + "\n";
  CHECK(run_script(Mechanism::landlock, "id -u").output == (can_change_user ? "65534\n" : own_id));
  const ScratchDir closed;
  write_file_atomically(closed.path() / "lib/library", "read\n");
  const std::string script = "id -u && cat " + (closed.path() / "lib/library").string();
  CHECK(run_script(Mechanism::landlock, script, {closed.path() / "lib"}).output == own_id + "read\n");
}

TEST_CASE("a sandbox that does not start is the tool's fault, and not an exit status of the program's") {
  if (usable_mechanisms().front() != Mechanism::bubblewrap) return;
  const ScratchDir scratch;
  ConfinedCommand confined({.arguments = {"/bin/sh"}, .working_dir = scratch.path()}, {Mechanism::bubblewrap});
  const Capture result = capture(confined.command());
  CHECK_THROWS_WITH_AS(confined.program_status(result.status, result.output), doctest::Contains("did not start"),
                       ToolError);
}
