#include "output/markup.hpp"

#include <doctest/doctest.h>

using namespace memlings;

TEST_CASE("text stays text in markup") {
  CHECK(markup_text("<b a=\"1\">&amp; *学*\n") == "&lt;b a=&quot;1&quot;&gt;&amp;amp; *学*\n");
  CHECK(markup_text(std::string("\0\x1B\xFF\xEF\xBF\xBF", 6)) == "\\x00\\x1b\\xff\uFFFD");
  CHECK(markup_text("").empty());
}
