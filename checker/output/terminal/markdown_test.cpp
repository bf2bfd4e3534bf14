#include "output/terminal/markdown.hpp"

#include <doctest/doctest.h>

using namespace memlings;

namespace {

std::string set(std::string_view markdown, int width) {
  Page page({.width = width});
  write_markdown(page, markdown);
  return page.text();
}

}  // namespace

TEST_CASE("a page is set without its markup and comments, but its code is untouched") {
  CHECK(set("# Title\r\n\r\nA **bold** [link](a.md)\nand `float**`.\n\n<!-- expect:\nleak -->\n```cuda\nfloat** a;  // "
            "<!-- b\n"
            "```\n- one two three four five six seven\n  eight\n",
            32) ==
        "Title\n\nA bold link and `float**`.\n\n    float** a;  // <!-- b\n\n- one two three four five six\n  seven "
        "eight\n");
}

TEST_CASE("a table keeps its columns where they fit, and else becomes lists") {
  const char* table = "| kind | who may touch it |\n| --- | --- |\n| pinned | host and device |\n";
  CHECK(set(table, 80) == "  kind    who may touch it\n  pinned  host and device\n");
  CHECK(set(table, 24) == "pinned\n  who may touch it: host\n    and device\n");
}

TEST_CASE("an escaped bar stays in its cell") {
  CHECK(set("| flags | use |\n| --- | --- |\n| `a \\| b` | both\n", 80) == "  flags    use\n  `a | b`  both\n");
}

TEST_CASE("the title is the first heading") {
  CHECK(title_of("<!-- # no -->\n# leak: never released\n## Wrong") == "leak: never released");
}

TEST_CASE("lists nest, count on, and hold code") {
  CHECK(set("Steps:\n\n9. a\n   * b\n9. c\n   ```\n   x;\n   ```\n\nEnd", 80) ==
        "Steps:\n\n9. a\n   - b\n10. c\n\n        x;\n\nEnd\n");
}

TEST_CASE("what looks like markup in C++ stays") {
  CHECK(set("*a* vector<float>, 2 * 3 * 4, a\\_b &lt; <https://a.b>", 80) ==
        "*a* vector<float>, 2 * 3 * 4, a_b < https://a.b\n");
}
