#include "output/terminal/page.hpp"

#include <doctest/doctest.h>

#include <array>
#include <random>

#include "output/terminal/unicode.hpp"

using namespace memlings;

TEST_CASE("prose breaks between words, and not at all for a pipe") {
  CHECK(Page({.width = 12}).prose({{"one two three four"}}, 2).text() == "one two\n  three four\n");
  CHECK(Page({}).prose({{"one two three four"}}, 2).text() == "one two three four\n");
  CHECK(Page({.width = 5}).prose({{"abcdefg"}}).text() == "abcde\nfg\n");
  CHECK(Page({.width = 5}).prose({{"显存不足"}}).text() == "显存\n不足\n");
}

TEST_CASE("code is broken at a space where there is one, and loses none") {
  CHECK(Page({.width = 14}).verbatim({"1|"}, {"x = a - 0.0065f;"}, {" |"}).text() == "1|x = a -\n | 0.0065f;\n");
}

TEST_CASE("a short command is not broken") {
  CHECK(Page({.width = 24}).prose({{"for a hint, do run `a b c`"}}).text() == "for a hint, do run\n`a b c`\n");
}

TEST_CASE("a line break in prose keeps the next line's indentation") {
  CHECK(Page({}).prose({{"try\n  this\n\nthen"}}).text() == "try\n  this\n\nthen\n");
}

TEST_CASE("control characters and broken UTF-8 are spelled out") {
  CHECK(Page({}).prose({{"\033[2J \xFF \xC2\x9B \xE2\x80\xAE \r é"}}).text() ==
        "\\x1b[2J \\xff \\u009b \\u202e \\x0d é\n");
}

TEST_CASE("each line ends its own colour") {
  CHECK(Page({.has_color = true, .width = 3}).prose({{"ab cd", Ink::bold}}).text() ==
        "\033[1mab\033[0m\n\033[1mcd\033[0m\n");
}

TEST_CASE("no text makes a line too wide, or reaches the terminal raw") {
  constexpr std::array pieces{"a", "word", " ", "  ", "\t", "\n", "`", "汉", "é", "\033", "\xF0\x9F", "\xE2\x80\xAE"};
  std::mt19937 random(7);
  for (int round = 0; round < 300; ++round) {
    std::string text;
    for (auto count = random() % 60; count > 0; --count) text += pieces.at(random() % pieces.size());
    Page page({.width = static_cast<int>(20 + random() % 20)});
    page.prose({{text}}, 8).verbatim({"  1 | "}, {text}, {"    | "}).clipped({{text}});
    for (const std::string& line : page.lines()) {
      REQUIRE(columns_of(line) <= page.style().width);
      REQUIRE(line.find_first_of("\033\n\t") == std::string::npos);
    }
  }
}
