#include "classroom/scoring/overrides.hpp"

#include <doctest/doctest.h>

namespace memlings::classroom {
namespace {

Overrides overrides_from(const std::string& rows) {
  const Intake intake{Layout::canvas, {{"s_1001", "s", "1001"}, {"s_1002", "s", "1002"}, {"su\u0308d"}}};
  return overrides_in(parse_sheet("Student,Exercise,Points,Reason\n" + rows, "o.csv"), intake,
                      {.exercises = {{.name = "pin_it", .points = 10}}});
}

}  // namespace

TEST_CASE("an override names its student by label or id") {
  const Overrides overrides = overrides_from("1002, Pin_It ,\"7,5\",read, and right\n,,,\ns_1001,total,3,late\n");
  CHECK(overrides.at("s_1002").at("pin_it").points == 7.5);
  CHECK(overrides.at("s_1002").at("pin_it").reason == "read, and right");
  CHECK(overrides.at("s_1001").at("total").points == 3);
  CHECK(overrides_from("S\u00FCd,total,2,x").at("su\u0308d").at("total").points == 2);
}

TEST_CASE("a row that cannot be applied is refused with its line") {
  CHECK_THROWS_WITH(overrides_from("s,pin_it,1,x"),
                    "o.csv:2: `s` may be `s_1001` or `s_1002`; write it as grades.csv does");
  CHECK_THROWS_WITH(overrides_from("1001,pin_it,11,x"),
                    "o.csv:2: the points must be a number from 0 to 10, or a change such as -2.5 or -10%, not `11`");
  CHECK_THROWS_WITH(overrides_from("1001,pin_it,7,5,x"),
                    "o.csv:2: a number follows the points; write a fraction with a dot, as in 7.5");
  CHECK_THROWS_WITH(overrides_from("1001,pin_it,1,x\ns_1001,pin_it,2,x"),
                    "o.csv:3: an earlier row has already set `pin_it` for `s_1001`");
}

TEST_CASE("an override with a sign changes the score") {
  const auto from_eight = [](const std::string& points) {
    return overrides_from("1001,total," + points + ",x").at("s_1001").at("total").applied_to(8);
  };
  for (const char* less : {"-2", "\u22122", "-25%", "\"-25,00 %\""}) CHECK(from_eight(less) == 6);
  for (const char* more : {"+2", "'+2", "Plus 25%"}) CHECK(from_eight(more) == 10);
  CHECK(from_eight("-9") == 0);
  CHECK_THROWS_WITH(from_eight("10%"), doctest::Contains("o.csv:2: `10%` needs a sign"));
  CHECK_THROWS_WITH(from_eight("-2,5%"), doctest::Contains("o.csv:2: a number follows the points"));
}

}  // namespace memlings::classroom
