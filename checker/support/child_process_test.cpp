#include "support/child_process.hpp"

#include <doctest/doctest.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>

#include "support/capture.hpp"
#include "support/errors.hpp"

using namespace memlings;

namespace {
Command shell(const std::string& script) {
  return {.arguments = {"sh", "-c", script}};
}
}  // namespace

TEST_CASE("a command's output and exit code are captured") {
  const Capture result = capture(shell("echo out; echo error >&2; exit 7"));
  CHECK(result.output == "out\nerror\n");
  CHECK(result.status.code == 7);
  CHECK_FALSE(result.succeeded());
}

TEST_CASE("arguments stay text") {
  CHECK(capture({.arguments = {"printf", "%s", "$HOME `id` \"a b\""}}).output == "$HOME `id` \"a b\"");
}

TEST_CASE("a child gets its folder, its variables and its limits") {
  Command command = shell("echo $PWD $ADDED ${HOME-none} $(ulimit -n)");
  command.working_dir = "/";
  command.environment = {"ADDED=yes", "HOME"};
  command.limits = {{RLIMIT_NOFILE, 40}};
  CHECK(capture(command).output == "/ yes none 40\n");
}

TEST_CASE("a descriptor arrives under the number asked for") {
  Pipe pipe;
  Command command = shell("printf seven >&7");
  command.inherited = {{pipe.write_end.get(), 7}};
  REQUIRE(ChildProcess(command).wait().code == 0);
  std::string text(5, ' ');
  CHECK(::read(pipe.read_end.get(), text.data(), text.size()) == 5);
  CHECK(text == "seven");
}

TEST_CASE("a signal is told apart from an exit code") {
  const ExitStatus status = capture(shell("kill -TERM $$")).status;
  CHECK(status.signal == SIGTERM);
  CHECK(status.code == 128 + SIGTERM);
}

TEST_CASE("a program that cannot start is named") {
  CHECK_THROWS_WITH_AS(capture({.arguments = {"/no/such/program"}}),
                       "cannot start /no/such/program: No such file or directory", ToolError);
}

TEST_CASE("what a child has started ends with it") {
  Pipe pipe;
  {
    Command command = shell("sleep 600 &");
    command.standard_output = pipe.write_end.get();
    ChildProcess(command).wait();
  }
  pipe.write_end.close();
  char byte = 0;
  CHECK(::read(pipe.read_end.get(), &byte, 1) == 0);
}

TEST_CASE("a capture stops at each of its limits") {
  CHECK(capture(shell("sleep 600"), {.seconds = 0.05}).ending == Capture::Ending::over_time);

  const Capture flood = capture({.arguments = {"yes"}}, {.output_bytes = 1000});
  CHECK(flood.ending == Capture::Ending::over_output);
  CHECK(flood.output.size() == 1000);

  const std::atomic<bool> cancelled = true;
  CHECK(capture(shell("sleep 600"), {.cancelled = &cancelled}).ending == Capture::Ending::cancelled);
}
