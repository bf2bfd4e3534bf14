#include "classroom/policies/clock_time.hpp"

#include <doctest/doctest.h>

namespace memlings::classroom {
namespace {

std::string time_of(const std::string& typed, DateOrder order = DateOrder::unknown) {
  return parse_time(typed, Moment::hand_in, order).value_or(TypedTime{"refused"}).time;
}

}  // namespace

TEST_CASE("a time is read as platforms and spreadsheets write it") {
  for (const char* typed : {"2026-03-14 21:05", "2026-3-14T21:05:00.250", "2026/03/14 21:05:00", "14.03.2026 21:05",
                            "3/14/2026 9:05 PM", "14/03/26 21:05", "Mar 14, 2026 9:05\u202Fpm", "14-Mar-26 21:05",
                            "Saturday, 14 March 2026, 9:05 PM", "March 14, 2026 at 9:05pm"}) {
    CAPTURE(typed);
    CHECK(time_of(typed) == "2026-03-14 21:05:00");
  }
  CHECK(time_of("Mar 14, 2026 12:05 AM") == "2026-03-14 00:05:00");
  CHECK(time_of("2026-03-14") == "2026-03-14 23:59:59");
  CHECK(parse_time("2026-03-14 17:00", Moment::deadline).value_or(TypedTime{}).time == "2026-03-14 17:00:59");
  CHECK(parse_time("2026-03-14T21:05:00-05:00", Moment::hand_in).value_or(TypedTime{}).utc_offset_seconds == -5 * 3600);
  CHECK(parse_time("2026-03-14T21:05:00Z", Moment::hand_in).value_or(TypedTime{}).utc_offset_seconds == 0);
}

TEST_CASE("no time is guessed") {
  for (const char* typed : {"3/1/2026 10:00", "2026-02-30 10:00", "46082.5", "2026-03-01 25:00", "2026-03-01 10:00 EST",
                            "2026-03-01 13:00 PM", "March 1", ""}) {
    CAPTURE(typed);
    CHECK(time_of(typed) == "refused");
  }
  CHECK(time_of("3/1/2026 10:00", DateOrder::day_first) == "2026-01-03 10:00:00");
  CHECK(time_of("3/1/2026 10:00", DateOrder::month_first) == "2026-03-01 10:00:00");
}

}  // namespace memlings::classroom
