#include "support/sandbox/worker.hpp"

#include <doctest/doctest.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

#include "support/errors.hpp"
#include "support/files.hpp"

using namespace memlings;
using namespace memlings::sandbox;
using Ending = WorkerResult::Ending;

namespace {

WorkerResult run_leaving_nothing(const WorkerTask& task, const WorkerLimits& limits = {}) {
  const ScratchDir temporary;
  WorkerResult result = run_in_worker(task, temporary.path(), limits);
  CHECK(std::filesystem::is_empty(temporary.path()));
  return result;
}

std::string wait_for_cancellation(const std::atomic<bool>& cancelled) {
  while (!cancelled) ::usleep(1000);
  return "";
}

}  // namespace

TEST_CASE("a worker's value and its errors come back") {
  const std::string large(1 << 20, '\0');
  CHECK(run_leaving_nothing([&](const auto&) { return large; }).value == large);
  CHECK_THROWS_WITH_AS(run_leaving_nothing([](const auto&) -> std::string { throw UsageError("wrong"); }), "wrong",
                       UsageError);
  CHECK_THROWS_WITH_AS(run_leaving_nothing([](const auto&) -> std::string { throw std::out_of_range("odd"); }), "odd",
                       ToolError);
}

TEST_CASE("a worker's crash leaves the caller alive and no file behind") {
  const WorkerResult result = run_leaving_nothing([](const auto&) -> std::string {
    write_file_atomically(std::filesystem::temp_directory_path() / "litter", "");
    std::abort();
  });
  CHECK(result.ending == Ending::died);
  CHECK(result.signal == SIGABRT);
}

TEST_CASE("the system kills a worker for memory before its caller") {
  const auto readiness_to_die = [](const auto&) {
    std::string text;
    std::ifstream("/proc/self/oom_score_adj") >> text;
    return text;
  };
  const std::string callers = readiness_to_die(false);
  CHECK(run_leaving_nothing(readiness_to_die).value == "1000");
  CHECK(readiness_to_die(false) == callers);
}

TEST_CASE("a worker is stopped at each limit") {
  const auto spin = [](const auto&) -> std::string {
    while (true) ::getppid();
  };
  const auto hoard = [](const auto& cancelled) {
    const std::string hoarded(48 << 20, 'x');
    return wait_for_cancellation(cancelled);
  };
  const std::atomic<bool> cancelled = true;
  CHECK(run_leaving_nothing(spin, {.cpu_seconds = 0.05}).ending == Ending::over_cpu);
  CHECK(run_leaving_nothing(hoard, {.memory_bytes = 32 << 20}).ending == Ending::over_memory);
  CHECK(run_leaving_nothing(wait_for_cancellation, {.wall_seconds = 0.05}).ending == Ending::over_wall_time);
  CHECK(run_leaving_nothing(wait_for_cancellation, {.cancelled = &cancelled}).ending == Ending::cancelled);
}
