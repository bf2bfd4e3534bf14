#include "course/tasks.hpp"

#include "course/sample_program.hpp"
#include "support/text.hpp"

namespace memlings {

TEST_CASE("a task replaces whole names, the longest first, in one pass") {
  const Task task{{"left", "right"}, {"right", "left"}, {"a[i]", "a[i + 1]"}, {"left side", "top"}};
  CHECK(in_task(task, "left right leftover host_left (a[i]) data[i] left side") ==
        "right left leftover host_left (a[i + 1]) data[i] top");
}

TEST_CASE("a draw stays what it was, since handed-out tasks are drawn again for grading") {
  const Exercise exercise{.name = "pin_it", .parameters = {{{"0.25f"}, {{"@N@f"}, {"-@N@f"}}, 3000, 9999, 4}}};
  // Python's `hmac` gives the same.
  CHECK(draw_task(exercise, "0123456789abcdef", "student01") == Task{{"0.25f", "0.3775f"}});
  CHECK(draw_task(exercise, "0123456789abcdef", "student02") != draw_task(exercise, "0123456789abcdef", "student01"));
  CHECK(draw_task(exercise, "another secret..", "student01") != draw_task(exercise, "0123456789abcdef", "student01"));
}

TEST_CASE("nobody draws the exercise as it is written") {
  const Exercise exercise{.parameters = {{{"+"}, {{"+"}, {"-"}}}}};
  for (int student = 0; student < 20; ++student) {
    CHECK(draw_task(exercise, "secret", std::to_string(student)) == Task{{"+", "-"}});
  }
}

TEST_CASE_FIXTURE(SampleProgram, "a student's skeleton has their task and its mark") {
  declare("[[exercise.parameter]]\ntext = ['skeleton', 'solution']\nbecomes = [['bones', 'flesh']]\n");
  const Exercise own = with_task(exercise("smooth"), draw_task(exercise("smooth"), "secret", "student01"));
  CHECK(contains(original_skeleton(own), "bones\n\n" + task_mark(own.task)));
  CHECK(contains(solution_text(own), "flesh"));
}

TEST_CASE_FIXTURE(SampleProgram, "a mistake in a parameter is told with its line") {
  const std::pair<const char*, const char*> mistakes[]{
      {"becomes = '@N@'", ":13: `@N@` in `becomes`, `from` and `to` need each other"},
      {"becomes = 'a'", ":13: `becomes` is the same as `text`"},
      {"becomes = [['b', 'c']]", ":13: each choice must be a list of 1"},
      {"from = 0.25\nto = 1\ndecimals = 1\nbecomes = '@N@'", ":13: `from` has more digits"},
      {"from = 2\nto = 1\nbecomes = '@N@'", ":13: `from` is more than `to`"}};
  for (const auto& [lines, complaint] : mistakes) {
    declare(std::string("[[exercise.parameter]]\ntext = 'a'\n") + lines);
    const std::string refusal = refusal_of([&] { load(); });
    CHECK_MESSAGE(contains(refusal, complaint), refusal);
  }
}

}  // namespace memlings
