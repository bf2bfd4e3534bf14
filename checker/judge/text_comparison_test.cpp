#include "judge/text_comparison.hpp"

#include <doctest/doctest.h>

namespace memlings {
namespace {

std::string difference(const std::string& actual, const std::string& expected, OutputForm form = OutputForm::text) {
  const auto finding = compare_texts({.bytes = expected, .tolerance = 1e-4, .form = form}, actual);
  return finding ? finding->message : "";
}

}  // namespace

TEST_CASE("spacing, blank lines and the spelling of a number do not count") {
  CHECK(difference("sum=  1.00001, 2e3\r\n\n-0.000 -nan", "sum=1.0, 2000.0\n0 nan\n\n") == "");
  CHECK(difference("12", "1 2") != "");
  CHECK(difference("sum", "Sum") != "");
  CHECK(difference("-1.5", "1.5") != "");
  CHECK(difference("nan", "1.5") != "");
  CHECK(difference("1.001", "1.0") != "");
}

TEST_CASE("whole numbers must be equal, unless the exercise sets a tolerance") {
  CHECK(difference("100001", "100000") != "");
  CHECK(difference("9007199254740993", "9007199254740992") != "");
  CHECK(difference("100001", "100000", OutputForm::loose_text) == "");
}

TEST_CASE("a difference is shown at the line that was printed, ignored ones counted") {
  const std::string printed = without_ignored_lines("took 3 ms\n1\n5\n", {"took"});
  CHECK(difference(printed, "1\n2\n") == "line 3 of the output is `5`, but should be `2`");
  CHECK(difference(printed, "1\n5\n6\n") == "the output ends at line 3, but should go on with `6`");
  CHECK(difference(printed, "1\n") == "line 3 of the output is `5`, but there should be no more");
  CHECK(difference("", "1\n") == "the output is empty, but should start with `1`");
}

TEST_CASE("of a long line, the part that differs is shown, without control characters") {
  std::string start;
  for (int count = 0; count < 1000; ++count) start += "7 ";
  const std::string message = difference(start + "8\x1b", start + "9");
  CHECK(message.size() < 120);
  CHECK(message.find("7 8?`, but should be `…") != std::string::npos);
}

}  // namespace memlings
