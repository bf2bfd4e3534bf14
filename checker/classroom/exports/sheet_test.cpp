#include "classroom/exports/sheet.hpp"

#include <doctest/doctest.h>

#include <random>

#include "classroom/text_forms.hpp"
#include "support/encoding.hpp"
#include "support/errors.hpp"

namespace memlings::classroom {

TEST_CASE("a sheet is read in any encoding, with any separator, and written back unchanged") {
  const std::string text = "A title\r\n\r\nname;id;\"a;b\"\r\n\"é, \"\"x\"\"\ny\"; 7 ;8,5\r\n";
  for (const std::string& bytes :
       {text, "\xEF\xBB\xBF" + text, "\xFF\xFE" + recoded(text, "UTF-8", "UTF-16LE").value_or(""),
        recoded(text, "UTF-8", "WINDOWS-1252").value_or("")}) {
    const Sheet sheet = parse_sheet(bytes, "a.csv");
    CHECK(joined(sheet.headings(), "|") == "name|id|a;b");
    CHECK(joined(sheet.rows.back().cells, "|") == "é, \"x\"\ny|7|8,5");
    CHECK(sheet.bytes() == bytes);
  }
}

TEST_CASE("a few accented names are read as Excel saved them") {
  for (const std::string name : {"Müller", "José Núñez", "Åström", "François"}) {
    const std::string bytes = recoded("Name,ID,Lab\n" + name + ",1,\n", "UTF-8", "WINDOWS-1252").value_or("");
    CHECK(parse_sheet(bytes, "a.csv").rows.back().cell(0) == name);
  }
}

TEST_CASE("half of a Chinese character is no separator, and a changed sheet keeps its encoding") {
  const auto in_gbk = [](const std::string& score) {
    return recoded("姓名|学号|第一次作业的成绩\n王億|1|" + score + "\n", "UTF-8", "GBK").value_or("");
  };
  Sheet sheet = parse_sheet(in_gbk(""), "a.csv");
  REQUIRE(sheet.rows.back().cells == std::vector<std::string>{"王億", "1", ""});
  sheet.rows.back().replace(2, "7", sheet.separator);
  CHECK(sheet.bytes() == in_gbk("7"));
}

TEST_CASE("what is no table is refused with the cause") {
  CHECK_THROWS_WITH_AS(parse_sheet("a,b,c\n\"x,y\n", "a.csv"), "a.csv:2: a quote opens here and is never closed",
                       UsageError);
  CHECK_THROWS_AS(parse_sheet(std::string("PK\3\4\24\0\0\0", 8), "a.xlsx"), UsageError);
  CHECK_THROWS_WITH_AS(parse_sheet("\uFEFFa,b,\xFF\n", "a.csv"), doctest::Contains("a.csv is not UTF-8"), UsageError);
  CHECK_THROWS_AS(parse_sheet("", "a.csv"), UsageError);
}

TEST_CASE("any cell comes back from our own CSV, and none as a formula") {
  std::mt19937 random(1);
  const std::string letters = "a=+-@,;\"\n\t 1";
  for (int trial = 0; trial < 300; ++trial) {
    std::string cell;
    for (auto length = random() % 6; length > 0; --length) cell += letters[random() % letters.size()];
    cell += "z";
    const Sheet sheet = parse_sheet(csv_text({{"a", "b", "c"}, {cell, "2", "3"}}), "a.csv");
    REQUIRE(sheet.rows.size() == 2);
    REQUIRE(sheet.rows[1].cells.size() == 3);
    const std::string read = sheet.rows[1].cell(0);
    CHECK(read.find_first_of("=+-@") != 0);
    CHECK((read == "'" + cell || read == cell.substr(cell.find_first_not_of(' '))));
  }
  CHECK(csv_text({{"学"}}) == "\xEF\xBB\xBF学\r\n");
}

TEST_CASE("more digits than a number can hold are no number") {
  CHECK_FALSE(number_in(std::string(400, '9')));
}

}  // namespace memlings::classroom
