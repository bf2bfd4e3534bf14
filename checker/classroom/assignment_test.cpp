#include "classroom/assignment.hpp"

#include "course/sample_course.hpp"

namespace memlings::classroom {

TEST_CASE("lessons and exercises are taken once each, in the course's order") {
  const SampleCourse sample;
  const Assignment assignment = choose_assignment(sample.load(), {.lessons = {"02, deep_copy", "pin_it"}});
  REQUIRE(assignment.exercises.size() == 2);
  CHECK(assignment.exercises[0].name == "deep_copy");
  CHECK(assignment.possible_points() == 20);
  CHECK(choose_assignment(sample.load(), {}).exercises.size() == 3);
}

TEST_CASE("an assignment file sets points, hints and the due time, and survives being written out") {
  const SampleCourse sample;
  sample.write("lab.toml",
               "format = 1\nexercises = [\"01\"]\nhints = 1\ndue = \"2026-3-1\"\ngradebook_column = 'A \"1\"'\n"
               "case_percent = 80\n[points]\ndeep_copy = 25\n");
  sample.write("again.toml", assignment_toml(choose_assignment(sample.load(), {sample.root() / "lab.toml"})));
  const Assignment assignment = choose_assignment(sample.load(), {sample.root() / "again.toml"});
  CHECK(assignment.title == "lab");
  CHECK(assignment.possible_points() == 35);
  CHECK(assignment.exercises[0].hints.size() == 1);
  CHECK(assignment.due == "2026-03-01 23:59:59");
  CHECK(assignment.gradebook_column == "A \"1\"");
  CHECK(assignment.case_percent == 80);
}

TEST_CASE("a mistake in an assignment file is reported with its line") {
  const SampleCourse sample;
  const auto refusal = [&](const std::string& text) {
    sample.write("lab.toml", "format = 1\n" + text);
    return sample.refusal_of([&] { choose_assignment(sample.load(), {sample.root() / "lab.toml"}); });
  };
  CHECK(refusal("exercises = ['pin_ti']") ==
        "lab.toml:2: in `exercises`: there is no exercise or lesson `pin_ti`; did you mean `pin_it`?");
  CHECK(refusal("exercises = ['02']\n[points]\ndeep_copy = 1") ==
        "lab.toml:4: `deep_copy` is no exercise of this assignment");
  CHECK(refusal("exercises = ['02']\ndue = '01/03/2026'").starts_with("lab.toml:3: `due` must look like"));
  CHECK(refusal("exercises = ['02']\n[late]\npercent_a_day = 5").starts_with("lab.toml:3: `[late]` needs `due`"));
  CHECK(refusal("exercises = ['02']\n[deductions]\nleak = 120") == "lab.toml:4: `leak` must be from 0 to 100");
  CHECK(refusal("exercises = ['02']\n[rubric.pin_it]\nbonus = {fast = 1}") ==
        "lab.toml:4: pin_it has no requirement `fast`; it has none");
  CHECK(refusal("exercises = ['02']\n[by_hand]\nTotal = 1").starts_with("lab.toml:4: `Total` cannot name a column"));
}

TEST_CASE("the rubric goes to the grader and not to students") {
  const SampleCourse sample;
  sample.write("lab.toml",
               "format = 1\nexercises = ['01']\n[deductions]\nleak = 7.5\n[by_hand]\nreport = 4\n"
               "[rubric.Deep-Copy]\nextra_credit = true\ncases = {'a \"secret\"' = 2}\ndeductions = {crash = 9}\n");
  const Assignment assignment = choose_assignment(sample.load(), {sample.root() / "lab.toml"});
  CHECK(assignment.possible_points() == 14);
  CHECK(assignment_toml(assignment).find("secret") == std::string::npos);
  sample.write("again.toml", grading_toml(assignment));
  const Rubric rubric = choose_assignment(sample.load(), {sample.root() / "again.toml"}).rubrics.at("deep_copy");
  CHECK(rubric.case_weights == Rubric::Amounts{{"a \"secret\"", 2}});
  CHECK(rubric.deductions == Rubric::Amounts{{"crash", 9}, {"leak", 7.5}});
}

}  // namespace memlings::classroom
