#include "classroom/policies/lateness.hpp"

#include <doctest/doctest.h>

#include "classroom/policies/time_sheets.hpp"
#include "support/text.hpp"

namespace memlings::classroom {
namespace {

/// Three folders, due on 1 March, at 10% a day after a quarter of an hour.
struct LateClass {
  /// Each student's days, or "?".
  std::string days(const std::string& times, const std::string& extensions = "") {
    if (!extensions.empty()) add_extensions(intake, parse_sheet(extensions, "e.csv", {"student"}), assignment);
    add_times(intake, parse_sheet("student,handed in\n" + times, "t.csv", {"student"}), assignment);
    settle_lateness(intake, assignment);
    std::string all;
    for (const Student& student : intake.students) all += student.days_late ? std::to_string(*student.days_late) : "?";
    return all;
  }

  Intake intake{Layout::folders, {{"s1"}, {"s2"}, {"s3"}}};
  Assignment assignment{.due = "2026-03-01 23:59:59", .late = {.percent_a_day = 10, .grace_seconds = 900}};
};

}  // namespace

TEST_CASE_FIXTURE(LateClass, "each day begun counts from the due time, once the grace period is over") {
  CHECK(days("s1,2026-03-02 00:14:59\ns2,2026-03-02 00:15\ns3,2026-03-03 00:00\n") == "012");
  CHECK(intake.students[1].lateness == "handed in 2026-03-02 00:15:00, and due 2026-03-01 23:59:59");
}

TEST_CASE("a penalty takes no more than was earned, and all of it after the last day") {
  CHECK(LatePolicy{.percent_a_day = 10}.penalty(2, 15) == 3);
  CHECK(LatePolicy{.percent_a_day = 10}.penalty(19, 15) == 15);
  CHECK(LatePolicy{.points_a_day = 2, .most_days = 3}.penalty(3, 15) == 6);
  CHECK(LatePolicy{.points_a_day = 2, .most_days = 3}.penalty(4, 15) == 15);
}

TEST_CASE_FIXTURE(LateClass,
                  "an extension moves one student's due time, and a missing time is not taken for a good one") {
  CHECK(days("s1,2026-03-04\ns2,2026-03-04\n", "student,due,days\ns1,2026-03-04,\ns2,,2\nnobody,,1\n") == "01?");
  CHECK(intake.doubts.at(0).text() == "e.csv:4: in the download, no student is called `nobody`");
}

TEST_CASE_FIXTURE(LateClass, "on Canvas only late work needs a time") {
  intake.has_late_marks = true;
  intake.students[1].lateness = intake.students[2].lateness = "marked late by Canvas";
  CHECK(days("s3,Mar 3, 2026 9:00 AM\n") == "0?2");
}

TEST_CASE_FIXTURE(LateClass, "one date settles the order of day and month for its sheet") {
  CHECK(days("s1,3/2/2026 10:00\ns2,2/28/2026 10:00\n") == "10?");
}

TEST_CASE_FIXTURE(LateClass, "a time in another zone is moved to that of the due time") {
  CHECK_THROWS_WITH(days("s1,2026-03-02T04:59:00Z\n"),
                    doctest::Contains("t.csv:2: `2026-03-02T04:59:00Z` has a time zone"));
  assignment.late.utc_offset_seconds = -5 * 3600;
  CHECK(days("s1,2026-03-02T04:59:00Z\ns2,2026-03-02T05:30:00Z\n") == "01?");
}

TEST_CASE_FIXTURE(LateClass, "a mistake in a sheet of times is reported with its line") {
  CHECK_THROWS_WITH(days("s1,3/2/2026 10:00\n"), doctest::Contains("t.csv:2: `3/2/2026 10:00` may have the day or"));
  CHECK_THROWS_WITH(days("s1,2026-03-01\ns2,soon\n"), doctest::Contains("t.csv:3: `soon` is no time"));
  CHECK_THROWS_WITH(days("", "student,due\ns1,2025-03-04\n"),
                    doctest::Contains("e.csv:2: 2025-03-04 23:59:59 is no ext"));
  CHECK_THROWS_WITH(days("", "student,due,dyas\ns1,,2\n"), "e.csv:2: this row has nothing under `due` or `days`");
  CHECK_THROWS_WITH(days("", "student,days\ns1,1,5\n"), "e.csv:2: `1, 5` is no number of days");
  CHECK_THROWS_WITH(days("", "student,until\ns1,2026-03-04\n"), "e.csv:1: one heading must be `due` or `days`");
  CHECK_THROWS_WITH(days(""), doctest::Contains("nothing shows when anybody handed in"));
}

TEST_CASE_FIXTURE(LateClass, "the attempt that counts is the policy's, and is named") {
  const auto counted_with = [&](AttemptChoice choice) {
    intake = {Layout::blackboard, {{.label = "s", .handed_in = "2026-03-20 10:00:00"}}};
    intake.students[0].earlier_attempts = {{.label = "s", .handed_in = "2026-02-27 10:00:00"},
                                           {.label = "s", .handed_in = "2026-03-01 10:00:00"}};
    assignment.late.attempt = choice;
    settle_lateness(intake, assignment);
    return intake.students[0];
  };
  CHECK(counted_with(AttemptChoice::last).days_late == 19);
  CHECK(counted_with(AttemptChoice::last).replaces_timely_attempt);
  CHECK(counted_with(AttemptChoice::last_on_time).attempt_remark ==
        "the attempt of 2026-03-01 10:00:00 counts, as the last one on time, or else the last, and not that of "
        "2026-02-27 10:00:00 or 2026-03-20 10:00:00 (late)");
}

}  // namespace memlings::classroom
