#include "sim/rules/finding_log.hpp"

#include <doctest/doctest.h>

using namespace memlings;

TEST_CASE("mistakes at two columns of one line are one finding, at the column of the first") {
  SourceMap sources;
  const Place line = sources.intern({"a.cpp", 7});
  const Place far_out = sources.intern({"a.cpp", 2}).at_column(5000);
  FindingLog log;
  log.add({.rule = "double-free", .place = line.at_column(20), .notes = {{line.at_column(3), "a"}, {far_out, "b"}}});
  log.add({.rule = "double-free", .place = line.at_column(40)});

  const std::vector<Finding> findings = log.findings(sources);
  REQUIRE(findings.size() == 1);
  CHECK(findings[0].where.line == 7);
  CHECK(findings[0].column == 20);
  CHECK(findings[0].notes.at(0).column == 3);
  CHECK(findings[0].notes.at(1).where.line == 2);
  CHECK(findings[0].notes.at(1).column == 0);
}
