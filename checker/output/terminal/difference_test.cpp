#include "output/terminal/difference.hpp"

#include <doctest/doctest.h>

using namespace memlings;

TEST_CASE("only the lines that differ are marked") {
  Page page({});
  CHECK(write_difference(page, "a\nb\nc\nd\n", "a\nx\nc\ne\nd\n"));
  CHECK(page.text() == "  a\n- b\n+ x\n  c\n+ e\n  d\n");
}

TEST_CASE("spacing and line ends are no difference") {
  Page page({});
  CHECK_FALSE(write_difference(page, "\tint a=1;\r\nb", "  int a = 1;\nb\n"));
}

TEST_CASE("an empty text, and two equal ones, are listed whole") {
  Page page({});
  CHECK(write_difference(page, "", "a\n"));
  CHECK_FALSE(write_difference(page, "b\n", "b\n"));
  CHECK_FALSE(write_difference(page, "", ""));
  CHECK(page.text() == "+ a\n  b\n");
}
