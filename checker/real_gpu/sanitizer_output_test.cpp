#include "real_gpu/sanitizer_output.hpp"

#include <doctest/doctest.h>

#include "support/files.hpp"

namespace memlings {
namespace {

const Snapshot sources{{"mine.cu", "planted.cu", "/memlings/planted.cu"}};

/// What the real tool said of one mistake in test_data/planted.cu.
SanitizerOutput report_on(const std::string& mistake) {
  const std::string logs = read_file(TEST_DATA "/sanitizer.txt");
  const std::size_t start = logs.find("== " + mistake + "\n");
  REQUIRE(start != std::string::npos);
  return read_sanitizer_log(logs.substr(start, logs.find("\n== ", start) - start), sources);
}

TEST_CASE("each kind of report becomes one finding, at the user's line") {
  const struct {
    const char* mistake;
    std::string rule;
    int line;
    Severity severity = Severity::error;
  } expected[] = {{"past_the_end", "out-of-bounds", 5},
                  {"null", "null-pointer", 5},
                  {"misaligned", "misaligned", 9},
                  {"past_the_tile", "out-of-bounds", 28},
                  {"race", "data-race", 14},
                  {"wrong_mask", "barrier-divergence", 23},
                  {"unwritten", "uninitialized-read", 19, Severity::warning},
                  {"leak", "leak", 34, Severity::warning}};
  for (const auto& row : expected) {
    CAPTURE(row.rule);
    const SanitizerOutput output = report_on(row.mistake);
    CHECK(output.trouble.empty());
    REQUIRE(output.findings.size() == 1);
    CHECK(output.findings[0].rule == row.rule);
    CHECK(output.findings[0].where == SourceLine{"mine.cu", row.line});
    CHECK(output.findings[0].severity == row.severity);
  }
}

TEST_CASE("a finding keeps the thread, the distance and the other places, but no address") {
  const Finding overrun = report_on("past_the_end").findings.at(0);
  CHECK(overrun.message == "on the card, compute-sanitizer says: Invalid __global__ write of size 4 bytes");
  CHECK(overrun.detail ==
        "first thread (16,0,0) in block (0,0,0); the address is 1 bytes after the nearest allocation");
  CHECK(overrun.notes.at(0).where.line == 35);
  CHECK(report_on("race").findings.at(0).notes.at(0).where.line == 15);
}

TEST_CASE("a clean run has neither findings nor trouble") {
  const SanitizerOutput output = report_on("clean");
  CHECK(output.findings.empty());
  CHECK(output.trouble.empty());
}

TEST_CASE("a tool that did not do its work neither blames nor clears the code") {
  for (const char* log :
       {"", "========= COMPUTE-SANITIZER\n", "========= Something new\n========= ERROR SUMMARY: 1 error\n",
        "========= Error: Device not supported.\n========= ERROR SUMMARY: 0 errors\n"}) {
    const SanitizerOutput output = read_sanitizer_log(log, sources);
    CHECK(output.findings.empty());
    CHECK_FALSE(output.trouble.empty());
  }
}

}  // namespace
}  // namespace memlings
