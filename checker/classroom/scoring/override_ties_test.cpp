#include "classroom/scoring/override_ties.hpp"

#include <doctest/doctest.h>

namespace memlings::classroom {
namespace {

/// One student, who starts with an answer to `a` and a misnamed file for `b`.
struct TiedClass {
  bool is_outdated(const std::string& exercise, const std::string& reason = "read") {
    Overrides overrides;
    if (!exercise.empty()) overrides["s"][exercise] = {5, reason};
    ties.apply(overrides, {.students = {student}}, {.exercises = {{.name = "a"}, {.name = "b"}}});
    return overrides["s"][exercise].is_outdated;
  }
  void grade_without_overrides() { is_outdated(""); }

  OverrideTies ties;
  Student student{.label = "s",
                  .answers = {{"a", {"a.cu", "first"}}},
                  .files = {{"main.cu", FileNote::Outcome::unmatched, "", "first"}}};
};

}  // namespace

TEST_CASE_FIXTURE(TiedClass, "an override is outdated by a new answer, until its row is changed") {
  CHECK_FALSE(is_outdated("a"));
  student.answers["a"].file = "a-1.cu";
  student.files[0].contents = "second";
  CHECK_FALSE(is_outdated("a"));
  student.answers["a"].answer = "second";
  CHECK(is_outdated("a"));
  CHECK(is_outdated("a"));
  CHECK_FALSE(is_outdated("a", "read again"));
  CHECK_FALSE(is_outdated("a", "read again"));
}

TEST_CASE_FIXTURE(TiedClass, "a new row belongs to the files that the last run showed") {
  grade_without_overrides();
  student.answers["a"].answer = "second";
  CHECK(is_outdated("a"));
}

TEST_CASE_FIXTURE(TiedClass, "points for a misnamed file, and a total, depend on the files that were not graded") {
  for (const char* exercise : {"b", whole_assignment}) {
    CHECK_FALSE(is_outdated(exercise));
    student.files[0].contents += " changed";
    CHECK(is_outdated(exercise));
  }
}

TEST_CASE_FIXTURE(TiedClass, "a plus sign that a spreadsheet has dropped is noticed") {
  Overrides overrides{{"s", {{"a", {.points = 2, .reason = "neat", .kind = Override::Kind::more_points}}}}};
  ties.apply(overrides, {.students = {student}}, {.exercises = {{.name = "a"}}});
  CHECK_NOTHROW(ties.refuse_lost_signs(overrides));
  overrides["s"]["a"] = {.points = 2, .reason = "neat", .place = "o.csv:2"};
  CHECK_THROWS_WITH(ties.refuse_lost_signs(overrides), doctest::Contains("o.csv:2: this was `+2` in the last run"));
}

}  // namespace memlings::classroom
