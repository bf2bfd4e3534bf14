#include "compile/columns.hpp"

#include <doctest/doctest.h>

using namespace memlings;

namespace {

/// What is left of a column that a compiler gave for a file of one line.
int kept(const char* file, const std::string& line, int column) {
  const Snapshot sources = take_snapshot(file, line + "\n", {});
  std::vector<Finding> findings{{.where = {sources[0].recorded_path, 1}, .column = column}};
  findings[0].notes.push_back({findings[0].where, "here", column});
  drop_shifted_columns(findings, sources);
  CHECK(findings[0].notes[0].column == findings[0].column);
  return findings[0].column;
}

}  // namespace

TEST_CASE("a kernel's column stays where it starts the line's only statement") {
  CHECK(kept("a.cu", "\t if (i < N) a[i] = 0;  // then; more", 3) == 3);
  CHECK(kept("a.cu", "  /* é */ for (i = 0; i < N; ++i) { a[i] = 0; }", 12) == 12);
  CHECK(kept("a.cu", "  a[0] = 1; a[1] = 2;", 3) == 0);
  CHECK(kept("a.cu", "__device__ void put(int* p) { p[1] = 2; }", 30) == 0);
}

TEST_CASE("any column stays in a file that nvcc never reads") {
  CHECK(kept("a.cpp", "  a[0] = 1;    a[1] = 2;", 21) == 21);
}
